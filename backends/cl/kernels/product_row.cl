// One row of sums = a [depth] x b [n, depth]. A tile would leave most items idle, so here they share out k,
// and add up their parts in a fixed order.
#include "prelude/product.cl"

#define QUADS (TILE_COLUMNS / 4)
#define PARTS (GROUP_SIZE / QUADS)

KERNEL void product_row(ARGUMENTS) {
    local Sum4 parts[PARTS][QUADS];
    const int4 tile = unravel(GROUP_INDEX, grid) * (int4)(1, 1, 1, TILE_COLUMNS);
    const int across = ITEM_INDEX % QUADS;
    const int part = ITEM_INDEX / QUADS;
    const int column = tile.w + 4 * across;

    Sum4 total = (Sum4)0;
    for (int k = 4 * part; k < depth; k += 4 * PARTS) {
        const Sum4 left = load_or_zero(a, make_span((int4)(tile.xyz, k), depth - k));
        Sum4 right[4];
        load_block(b, (int4)(tile.xy, column, k), n - column, depth - k, right);
        total += left.x * right[0] + left.y * right[1] + left.z * right[2] + left.w * right[3];
    }
    parts[part][across] = total;
    barrier(CLK_LOCAL_MEM_FENCE);

    if (part == 0) {
        for (int other = 1; other < PARTS; ++other) {
            total += parts[other][across];
        }
        store_sums(sums, make_span((int4)(tile.xyz, column), n - column), total, accumulate);
    }
}
