// dst = a x b x factor, for floats and quantized values
#include "prelude/elementwise.cl"

KERNEL void multiply(ARGUMENTS) {
    const Span span = OWN_SPAN;
    store(dst, span, load(a, span) * load(b, span) * factor);
}
