// dst = gamma (src - mean) / sqrt(max(variance + epsilon, least)) + beta
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
    vec4 r = inversesqrt(max(variance_load(span) + epsilon, least));
    dst_store(span, (src_load(span) - mean_load(span)) * r * gamma_load(span) + beta_load(span));
}
