// dst = 1 where a is less than or equal to b, as far as each counts, and else 0; or the opposite
#include "prelude/elementwise.cl"

KERNEL void compare(ARGUMENTS) {
    const Span span = OWN_SPAN;
#if AS_INTEGERS
    const int4 x = load_integers(a, span);
    const int4 y = load_integers(b, span);
#else
    const float4 x = load(a, span);
    const float4 y = load(b, span);
#endif
    store_wrapped(dst, span, as_uint4((((x < y) & if_less) | ((x == y) & if_equal)) ^ negated));
}
