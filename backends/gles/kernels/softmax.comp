// dst = exp(beta (src - peak)) / total, or its logarithm
#include "prelude/elementwise.glsl"
#include "prelude/math.glsl"

void main() {
    Span span = own_span();
    vec4 t = beta * (src_load(span) - peak_load(span));
    vec4 sum = total_load(span);
    dst_store(span, is_log != 0 ? t - log(sum) : decay(t) / sum);
}
