// dst = a + b, wrapped or saturated
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
    ivec4 x = a_load_integers(span);
    ivec4 y = b_load_integers(span);
    ivec4 sum = ivec4(uvec4(x) + uvec4(y));
    if (saturates != 0) {
        // A sum has left 32 bits if its sign is that of neither term.
        bvec4 overflows = lessThan((sum ^ x) & (sum ^ y), ivec4(0));
        sum = saturate_to(dst_TYPE, mix(sum, (x >> 31) ^ 0x7fffffff, overflows));
    }
    dst_store_wrapped(span, uvec4(sum));
}
