// One row of sums = a [depth] x b [n, depth]. A tile would leave most invocations idle, so here they share
// out k, and add up their parts in a fixed order.
#include "prelude/operand.glsl" as a
#include "prelude/operand.glsl" as b

const int QUADS = TILE_SIDE / 4;
const int PARTS = GROUP_SIZE / QUADS;

shared Sum4 parts[GROUP_SIZE];

void main() {
    ivec4 tile = unravel(GROUP_INDEX, grid) * ivec4(1, 1, 1, TILE_SIDE);
    int across = ITEM_INDEX % QUADS;
    int part = ITEM_INDEX / QUADS;
    int column = tile.w + 4 * across;

    Sum4 total = Sum4(0);
    for (int k = 4 * part; k < depth; k += 4 * PARTS) {
        Sum4 left = a_load_or_zero(a_strides, Span(ivec4(tile.xyz, k), depth - k));
        Block right = by_k(b_strides, b_load_block(ivec4(tile.xy, column, k), ivec2(n - column, depth - k)));
        total += left.x * right.p + left.y * right.q + left.z * right.r + left.w * right.s;
    }
    parts[ITEM_INDEX] = total;
    memoryBarrierShared();
    barrier();

    if (part == 0) {
        for (int other = 1; other < PARTS; ++other) {
            total += parts[other * QUADS + across];
        }
        store_sums(Span(ivec4(tile.xyz, column), n - column), total);
    }
}
