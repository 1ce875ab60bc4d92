// sums [m, n] = a [m, depth] x b [n, depth], in square tiles. In each pass an item brings a 4 x 4 block of
// each operand to local memory, and then adds to the 4 x 4 sums that it keeps in registers.
#include "prelude/product.cl"

#define QUADS (TILE_COLUMNS / 4)
#define TILE_DEPTH (4 * GROUP_SIZE / QUADS)

KERNEL void product_tiles(ARGUMENTS) {
    local Sum4 a_tile[TILE_DEPTH][QUADS];
    local Sum4 b_tile[TILE_DEPTH][QUADS];
    const int4 tile = unravel(GROUP_INDEX, grid) * (int4)(1, 1, TILE_ROWS, TILE_COLUMNS);
    const int across = ITEM_INDEX % QUADS;
    const int down = ITEM_INDEX / QUADS;
    const int loaded_row = tile.z + 4 * across;
    const int row = tile.z + 4 * down;
    const int column = tile.w + 4 * across;

    Sum4 totals[4] = {(Sum4)0, (Sum4)0, (Sum4)0, (Sum4)0};
    for (int first = 0; first < depth; first += TILE_DEPTH) {
        const int k = first + 4 * down;
        Sum4 a_block[4];
        Sum4 b_block[4];
        load_block(a, (int4)(tile.xy, loaded_row, k), m - loaded_row, depth - k, a_block);
        load_block(b, (int4)(tile.xy, column, k), n - column, depth - k, b_block);
        for (int i = 0; i < 4; ++i) {
            a_tile[4 * down + i][across] = a_block[i];
            b_tile[4 * down + i][across] = b_block[i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (row < m && column < n) {
            for (int i = 0; i < TILE_DEPTH; ++i) {
                const Sum4 left = a_tile[i][down];
                const Sum4 right = b_tile[i][across];
                totals[0] += left.x * right;
                totals[1] += left.y * right;
                totals[2] += left.z * right;
                totals[3] += left.w * right;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 4; ++i) {
        const Span span = make_span((int4)(tile.xy, row + i, column), row + i < m ? n - column : 0);
        store_sums(sums, span, totals[i], accumulate);
    }
}
