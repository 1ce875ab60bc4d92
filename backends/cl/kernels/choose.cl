// dst = a where the condition is not 0, else b, bit for bit
#include "prelude/elementwise.cl"

KERNEL void choose(ARGUMENTS) {
    const Span span = OWN_SPAN;
    const int4 holds = load_integers(condition, span) != 0;
    store_wrapped(dst, span, as_uint4(select(load_integers(b, span), load_integers(a, span), holds)));
}
