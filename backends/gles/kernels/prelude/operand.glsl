// Reads TENSOR as an operand of a product: [batch, batch, line, k], where a line is a row of the left matrix
// or a column of the right one.
#include "prelude/product.glsl"

// Zero beyond the span, so that tails need no code of their own.
Sum4 TENSOR_load_or_zero(ivec4 strides, Span span) {
    return mix(Sum4(0), TENSOR_DECODE(TENSOR_load_bits(strides, span)), lessThan(LANES, ivec4(span.count)));
}

Sum4 TENSOR_load_aligned(int index) {
    return TENSOR_DECODE(TENSOR_aligned_words(index) >> shift_of(BITS(TENSOR_TYPE), LANES));
}

// The block from `at`, of which `extent` lines and values of k exist.
Block TENSOR_load_block(ivec4 at, ivec2 extent) {
    ivec4 strides = TENSOR_strides;
    if (!runs_along_k(strides)) {
        strides = strides.xywz;
        at = at.xywz;
        extent = extent.yx;
    }
    int first = indices(TENSOR_offset, strides, Span(at, 4)).x;
    // Nothing here uses a loaded F32 value, so a GPU goes on working while the loads are under way.
    if (extent.x >= 4 && extent.y >= 4 && strides.w == 1 && ((first | strides.z) & 3) == 0) {
        return Block(TENSOR_load_aligned(first), TENSOR_load_aligned(first + strides.z),
                     TENSOR_load_aligned(first + 2 * strides.z), TENSOR_load_aligned(first + 3 * strides.z));
    }
    Sum4 v[4];
    for (int i = 0; i < 4; ++i) {
        v[i] = TENSOR_load_or_zero(strides, Span(at + ivec4(0, 0, i, 0), i < extent.x ? extent.y : 0));
    }
    return Block(v[0], v[1], v[2], v[3]);
}
