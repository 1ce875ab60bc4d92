// sums [m, n] = a [m, depth] x b [n, depth], in square tiles. In each pass an invocation brings a 4 x 4 block
// of each operand to shared memory, and then adds to the 4 x 4 sums that it keeps in registers.
#include "prelude/operand.glsl" as a
#include "prelude/operand.glsl" as b

const int QUADS = TILE_COLUMNS / 4;
const int TILE_DEPTH = 4 * GROUP_SIZE / QUADS;

shared Sum4 a_tile[TILE_DEPTH * QUADS];
shared Sum4 b_tile[TILE_DEPTH * QUADS];

void main() {
    ivec4 tile = unravel(GROUP_INDEX, grid) * ivec4(1, 1, TILE_ROWS, TILE_COLUMNS);
    int across = ITEM_INDEX % QUADS;
    int down = ITEM_INDEX / QUADS;
    int loaded_row = tile.z + 4 * across;
    int row = tile.z + 4 * down;
    int column = tile.w + 4 * across;

    Sum4 totals[4] = Sum4[4](Sum4(0), Sum4(0), Sum4(0), Sum4(0));
    for (int first = 0; first < depth; first += TILE_DEPTH) {
        int k = first + 4 * down;
        Sum4 a_block[4];
        Sum4 b_block[4];
        a_load_block(ivec4(tile.xy, loaded_row, k), ivec2(m - loaded_row, depth - k), a_block);
        b_load_block(ivec4(tile.xy, column, k), ivec2(n - column, depth - k), b_block);
        for (int i = 0; i < 4; ++i) {
            a_tile[(4 * down + i) * QUADS + across] = a_block[i];
            b_tile[(4 * down + i) * QUADS + across] = b_block[i];
        }
        memoryBarrierShared();
        barrier();
        if (row < m && column < n) {
            for (int i = 0; i < TILE_DEPTH; ++i) {
                Sum4 left = a_tile[i * QUADS + down];
                Sum4 right = b_tile[i * QUADS + across];
                totals[0] += left.x * right;
                totals[1] += left.y * right;
                totals[2] += left.z * right;
                totals[3] += left.w * right;
            }
        }
        memoryBarrierShared();
        barrier();
    }
    for (int i = 0; i < 4; ++i) {
        store_sums(Span(ivec4(tile.xy, row + i, column), row + i < m ? n - column : 0), totals[i]);
    }
}
