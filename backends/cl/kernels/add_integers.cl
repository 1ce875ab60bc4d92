// dst = a + b, wrapped or saturated
#include "prelude/elementwise.cl"

KERNEL void add_integers(ARGUMENTS) {
    const Span span = OWN_SPAN;
    const int4 x = load_integers(a, span);
    const int4 y = load_integers(b, span);
    if (saturates) {
        store_saturated(dst, span, add_sat(x, y));
    } else {
        store_wrapped(dst, span, as_uint4(x) + as_uint4(y));
    }
}
