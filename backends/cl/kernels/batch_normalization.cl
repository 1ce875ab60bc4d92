// dst = activation(gamma (src - mean) / sqrt(variance + epsilon) + beta)
#include "prelude/activation.cl"
#include "prelude/elementwise.cl"

KERNEL void batch_normalization(ARGUMENTS) {
    const Span span = OWN_SPAN;
    const float4 factor = load(gamma, span) * rsqrt(load(variance, span) + epsilon);
    store(dst, span, ACTIVATE((load(src, span) - load(mean, span)) * factor + load(beta, span)));
}
