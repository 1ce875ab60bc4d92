// For kernels that read `src` as [N, H, W, C], and look up each output row and column in a table.
#include "prelude/elementwise.glsl"

Span entry(int index) {
    return Span(ivec4(0, 0, index, 0), 4);
}

// The span's channels at another pixel of the same image.
vec4 pixel(Span span, int y, int x) {
    return src_load(Span(ivec4(span.at.x, y, x, span.at.w), span.count));
}
