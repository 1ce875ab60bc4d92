// dst = src + addend, or its root, or the inverse of that
#include "prelude/elementwise.cl"

KERNEL void finish_lines(ARGUMENTS) {
    const Span span = OWN_SPAN;
    const float4 x = load(src, span) + addend;
    store(dst, span, finish == ROOT ? sqrt(x) : finish == INVERSE_ROOT ? rsqrt(x) : x);
}
