// dst = scales x (src - zero point)
#include "prelude/elementwise.cl"

KERNEL void dequantize(ARGUMENTS) {
    const Span span = OWN_SPAN;
    store(dst, span, convert_float4(load_steps(src, span)) * load(scales, span));
}
