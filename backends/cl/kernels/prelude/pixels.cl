// For kernels on images as [N, H, W, C], which look up each output row and column in a table.
#include "prelude/elementwise.cl"

INLINE float4 entry(Tensor table, int index) {
    return load(table, make_span((int4)(0, 0, index, 0), 4));
}

// The span's channels at another pixel of the same image.
INLINE float4 pixel(Tensor image, Span span, int y, int x) {
    return load(image, make_span((int4)(span.at.x, y, x, span.at.w), span.count));
}
