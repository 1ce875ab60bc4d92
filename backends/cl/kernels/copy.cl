// dst = src, bit for bit
#include "prelude/elementwise.cl"

KERNEL void copy(ARGUMENTS) {
    const Span span = OWN_SPAN;
    store_wrapped(dst, span, as_uint4(load_integers(src, span)));
}
