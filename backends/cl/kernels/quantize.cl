// dst = round(src / scales) + zero point, saturated
#include "prelude/elementwise.cl"

KERNEL void quantize(ARGUMENTS) {
    const Span span = OWN_SPAN;
    store_steps(dst, span, load(src, span) / load(scales, span));
}
