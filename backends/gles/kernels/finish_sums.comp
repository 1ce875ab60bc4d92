// dst = activation((sums + bias) x factors)
#include "prelude/activation.glsl"
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
#if sums_TYPE == F32
    vec4 total = sums_load(span) + bias_load(span);
#else
    // Adding the halves apart cannot overflow, and the total is rounded once.
    ivec4 x = sums_load_integers(span);
    ivec4 y = bias_load_integers(span);
    vec4 total = vec4((x >> 16) + (y >> 16)) * 65536.0 + vec4((x & 0xffff) + (y & 0xffff));
#endif
    dst_store(span, activate(total * factors_load(span)));
}
