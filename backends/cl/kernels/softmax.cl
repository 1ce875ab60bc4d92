// dst = exp(beta (src - peak)) / total, or its logarithm
#include "prelude/elementwise.cl"

KERNEL void softmax(ARGUMENTS) {
    const Span span = OWN_SPAN;
    const float4 t = beta * (load(src, span) - load(peak, span));
    const float4 sum = load(total, span);
    store(dst, span, is_log ? t - log(sum) : exp(t) / sum);
}
