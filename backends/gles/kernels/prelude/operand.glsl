// Reads TENSOR as an operand of a product: [batch, batch, line, k], where a line is a row of the left matrix
// or a column of the right one.
#include "prelude/product.glsl"

// Zero beyond the span, so that tails need no code of their own.
Sum4 TENSOR_load_or_zero(ivec4 strides, Span span) {
    return mix(Sum4(0), TENSOR_DECODE(TENSOR_load_bits(strides, span)), lessThan(LANES, ivec4(span.count)));
}

// Four lines by four values of k from `at`, of which `extent` exist. block[i] holds the lines at the i-th k.
// The loads run along whichever axis is the denser.
void TENSOR_load_block(ivec4 at, ivec2 extent, out Sum4 block[4]) {
    bool along_k = TENSOR_strides.w <= TENSOR_strides.z;
    ivec4 strides = along_k ? TENSOR_strides : TENSOR_strides.xywz;
    at = along_k ? at : at.xywz;
    extent = along_k ? extent : extent.yx;
    Sum4 v[4];
    for (int i = 0; i < 4; ++i) {
        v[i] = TENSOR_load_or_zero(strides, Span(at + ivec4(0, 0, i, 0), i < extent.x ? extent.y : 0));
    }
    for (int i = 0; i < 4; ++i) {
        block[i] = along_k ? Sum4(v[0][i], v[1][i], v[2][i], v[3][i]) : v[i];
    }
}
