// dst = operation(src)
#include "prelude/elementwise.cl"

INLINE float4 apply(int operation, float4 x) {
    switch (operation) {
        case EXP: return exp(x);
        case LOG: return log(x);
        case RSQRT: return rsqrt(x);
        case RECIPROCAL: return 1.0f / x;
        case NEG: return -x;
        // PoCL 3.1 gets a small lane of a vector sine wrong if another lane is huge or infinite.
        case SIN: return (float4)(sin(x.x), sin(x.y), sin(x.z), sin(x.w));
        case ERF: return erf(x);
        case ROUND: return rint(x);
        case FLOOR: return floor(x);
        case CEIL: return ceil(x);
        default: return (float4)NAN;
    }
}

KERNEL void unary(ARGUMENTS) {
    const Span span = OWN_SPAN;
    store(dst, span, apply(operation, load(src, span)));
}
