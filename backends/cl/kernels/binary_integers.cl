// dst = a - b, wrapped, or the lesser or the greater
#include "prelude/elementwise.cl"

KERNEL void binary_integers(ARGUMENTS) {
    const Span span = OWN_SPAN;
    const int4 x = load_integers(a, span);
    const int4 y = load_integers(b, span);
    const int4 extreme = operation == MIN ? min(x, y) : max(x, y);
    store_wrapped(dst, span, operation == SUB ? as_uint4(x) - as_uint4(y) : as_uint4(extreme));
}
