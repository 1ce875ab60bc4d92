// A work group has one query, and walks its keys in tiles with a running maximum, so no score is ever stored.
// Each invocation scores one key of the tile, and then sums four columns of the values.
#include "prelude/math.glsl"

shared float scores[GROUP_SIZE];
shared float weights[GROUP_SIZE];

float score_of(ivec3 row, ivec2 head, int index) {
    vec4 products = vec4(0.0);
    for (int k = 0; k < depth; k += 4) {
        vec4 product =
            query_load(Span(ivec4(row, k), depth - k)) * key_load(Span(ivec4(head, index, k), depth - k));
        products += mix(vec4(0.0), product, lessThan(LANES, ivec4(depth - k)));
    }
    return (products.x + products.y + products.z + products.w) * factor +
           mask_load(Span(ivec4(row, index), 1)).x;
}

void main() {
    ivec4 at = unravel(GROUP_INDEX, grid);
    ivec2 head = ivec2(at.x, at.y / heads_in_group);
    int column = 4 * (at.w * GROUP_SIZE + ITEM_INDEX);
    int visible = min(at.z + first_visible, keys);

    // The lowest finite float, so that a tile of hidden keys has the weight 0 and not NaN.
    float top = uintBitsToFloat(0xff7fffffu);
    float total = 0.0;
    vec4 sums = vec4(0.0);
    for (int first = 0; first < visible; first += GROUP_SIZE) {
        int count = min(visible - first, GROUP_SIZE);
        float score = score_of(at.xyz, head, first + min(ITEM_INDEX, count - 1));
        scores[ITEM_INDEX] = score;
        memoryBarrierShared();
        barrier();

        float old_top = top;
        for (int i = 0; i < count; ++i) {
            top = max(top, scores[i]);
        }
        vec2 faded = decay(vec4(score, old_top, top, top) - top).xy;
        weights[ITEM_INDEX] = faded.x;
        memoryBarrierShared();
        barrier();

        total *= faded.y;
        sums *= faded.y;
        for (int i = 0; i < count; ++i) {
            total += weights[i];
            sums += weights[i] * value_load(Span(ivec4(head, first + i, column), width - column));
        }
    }
    dst_store(Span(ivec4(at.xyz, column), width - column), sums / total);
}
