// dst = 1 where a is less than or equal to b, as far as each counts, and else 0; or the opposite
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
#if AS_INTEGERS
    ivec4 x = a_load_integers(span);
    ivec4 y = b_load_integers(span);
#else
    vec4 x = a_load(span);
    vec4 y = b_load(span);
#endif
    ivec4 holds = (ivec4(lessThan(x, y)) & if_less) | (ivec4(equal(x, y)) & if_equal);
    dst_store_wrapped(span, uvec4(holds ^ negated));
}
