// dst = activation(gamma (src - mean) / sqrt(variance + epsilon) + beta)
#include "prelude/activation.cl"
#include "prelude/elementwise.cl"

KERNEL void batch_normalization(ARGUMENTS) {
    const Span span = OWN_SPAN;
    if (span.count <= 0) {
        return;
    }
    // The slowest load goes first.
    const float4 x = load(src, span);
    const float4 factor = load(gamma, span) * rsqrt(load(variance, span) + epsilon);
    store(dst, span, ACTIVATE((x - load(mean, span)) * factor + load(beta, span)));
}
