// dst = activation(gamma (src - mean) / sqrt(variance + epsilon) + beta)
#include "prelude/activation.glsl"
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
    // The slowest load goes first.
    vec4 x = src_load(span);
    vec4 factor = gamma_load(span) * inversesqrt(variance_load(span) + epsilon);
    dst_store(span, activate((x - mean_load(span)) * factor + beta_load(span)));
}
