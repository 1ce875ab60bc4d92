// dst = src, in another type
#include "prelude/elementwise.cl"

#define IS_FLOAT(type) (type == F32 || type == F16)

KERNEL void convert(ARGUMENTS) {
    const Span span = OWN_SPAN;
#if IS_FLOAT(dst_TYPE) && IS_FLOAT(src_TYPE)
    store(dst, span, load(src, span));
#elif IS_FLOAT(dst_TYPE)
    store(dst, span, convert_float4(load_integers(src, span)));
#elif IS_FLOAT(src_TYPE)
    store_saturated(dst, span, convert_int4_sat(load(src, span)));
#else
    const int4 value = load_integers(src, span);
    if (wraps) {
        store_wrapped(dst, span, as_uint4(value));
    } else {
        store_saturated(dst, span, value);
    }
#endif
}
