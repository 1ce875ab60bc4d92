// One row of sums = a [depth] x b [n, depth]. A tile would leave most items idle, so here they share out k,
// and add up their parts in a fixed order.
#include "prelude/product.cl"

#define QUADS (TILE_SIDE / 4)
#define PARTS (GROUP_SIZE / QUADS)

KERNEL void product_row(ARGUMENTS) {
    local Sum4 parts[PARTS][QUADS];
    const int4 tile = unravel(GROUP_INDEX, grid) * (int4)(1, 1, 1, TILE_SIDE);
    const int across = ITEM_INDEX % QUADS;
    const int part = ITEM_INDEX / QUADS;
    const int column = tile.w + 4 * across;

    Sum4 total = (Sum4)0;
    for (int k = 4 * part; k < depth; k += 4 * PARTS) {
        const Sum4 left = load_or_zero(a, make_span((int4)(tile.xyz, k), depth - k));
        const Block right = by_k(b, load_block(b, (int4)(tile.xy, column, k), (int2)(n - column, depth - k)));
        total += left.x * right.p + left.y * right.q + left.z * right.r + left.w * right.s;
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
