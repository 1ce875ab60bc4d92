// An item reads both halves of its pairs before it writes either, so the output may be the input.
#include "prelude/elementwise.cl"

KERNEL void rope(ARGUMENTS) {
    const Span span = OWN_SPAN;
    const float4 x = load(src_x, span);
    const float4 y = load(src_y, span);
    const float4 c = load(cosines, span);
    const float4 s = load(sines, span);
    store(dst_x, span, x * c - y * s);
    store(dst_y, span, x * s + y * c);
}
