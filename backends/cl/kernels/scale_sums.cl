// dst = alpha x sums + beta x bias
#include "prelude/elementwise.cl"

KERNEL void scale_sums(ARGUMENTS) {
    const Span span = OWN_SPAN;
    store(dst, span, alpha * load(sums, span) + beta * load(bias, span));
}
