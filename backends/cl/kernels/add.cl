// dst = a + b, for floats and quantized values
#include "prelude/elementwise.cl"

KERNEL void add(ARGUMENTS) {
    const Span span = OWN_SPAN;
    store(dst, span, load(a, span) + load(b, span));
}
