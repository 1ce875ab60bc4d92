// dst = gamma (src - mean) / sqrt(max(variance + epsilon, least)) + beta
#include "prelude/elementwise.cl"

KERNEL void standardize(ARGUMENTS) {
    const Span span = OWN_SPAN;
    const float4 spread = load(variance, span) + epsilon;
    // fmax would lose a NaN.
    const float4 r = rsqrt(select(spread, (float4)least, spread < (float4)least));
    store(dst, span, (load(src, span) - load(mean, span)) * r * load(gamma, span) + load(beta, span));
}
