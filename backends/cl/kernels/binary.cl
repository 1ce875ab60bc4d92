// dst = operation(a, b)
#include "prelude/elementwise.cl"

INLINE float4 apply(int operation, float4 x, float4 y) {
    switch (operation) {
        case SUB: return x - y;
        case DIV: return x / y;
        case MIN: return fmin(x, y);
        case MAX: return fmax(x, y);
        case POW: return pow(x, y);
        case SQUARED_DIFFERENCE: return (x - y) * (x - y);
        case PRELU: return x < 0.0f ? x * y : x;
        default: return (float4)NAN;
    }
}

KERNEL void binary(ARGUMENTS) {
    const Span span = OWN_SPAN;
    store(dst, span, apply(operation, load(a, span), load(b, span)));
}
