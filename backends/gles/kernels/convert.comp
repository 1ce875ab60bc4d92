// dst = src, in another type
#include "prelude/elementwise.glsl"

#define IS_FLOAT(type) (type == F32 || type == F16)

// Converting a float that does not fit is undefined. The upper limit is the last float below 2^31.
ivec4 truncated(vec4 x) {
    ivec4 inside = ivec4(clamp(x, -2147483648.0, 2147483520.0));
    return mix(inside, ivec4(0x7fffffff), greaterThan(x, vec4(2147483520.0)));
}

void main() {
    Span span = own_span();
#if IS_FLOAT(dst_TYPE) && IS_FLOAT(src_TYPE)
    dst_store(span, src_load(span));
#elif IS_FLOAT(dst_TYPE)
    dst_store(span, vec4(src_load_integers(span)));
#elif IS_FLOAT(src_TYPE)
    dst_store_saturated(span, truncated(src_load(span)));
#else
    ivec4 value = src_load_integers(span);
    dst_store_wrapped(span, uvec4(wraps != 0 ? value : saturate_to(dst_TYPE, value)));
#endif
}
