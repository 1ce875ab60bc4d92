// dst = activation(src)
#include "prelude/activation.cl"
#include "prelude/elementwise.cl"

KERNEL void activation(ARGUMENTS) {
    const Span span = OWN_SPAN;
    store(dst, span, ACTIVATE(load(src, span)));
}
