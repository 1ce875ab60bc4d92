// dst = activation((sums + bias) x factors)
#include "prelude/activation.cl"
#include "prelude/elementwise.cl"

KERNEL void finish_sums(ARGUMENTS) {
    const Span span = OWN_SPAN;
#if sums_TYPE == F32
    const float4 total = load(sums, span) + load(bias, span);
#else
    // Adding the halves apart cannot overflow, and the total is rounded once.
    const int4 x = load_integers(sums, span);
    const int4 y = load_integers(bias, span);
    const float4 total =
        convert_float4((x >> 16) + (y >> 16)) * 65536.0f + convert_float4((x & 0xffff) + (y & 0xffff));
#endif
    store(dst, span, ACTIVATE(total * load(factors, span)));
}
