// A table's entry is two positions, and the weight of the second.
#include "prelude/pixels.cl"

INLINE float4 blend(float4 a, float4 b, float weight) {
    return (1.0f - weight) * a + weight * b;
}

KERNEL void scale_image(ARGUMENTS) {
    const Span span = OWN_SPAN;
    const float4 down = entry(rows, span.at.y);
    const float4 across = entry(columns, span.at.z);
    const int2 y = convert_int2(down.xy);
    const int2 x = convert_int2(across.xy);
    float4 result = pixel(src, span, y.x, x.x);
    if (blends) {
        const float4 upper = blend(result, pixel(src, span, y.x, x.y), across.z);
        const float4 lower = blend(pixel(src, span, y.y, x.x), pixel(src, span, y.y, x.y), across.z);
        result = blend(upper, lower, down.z);
    }
    store(dst, span, result);
}
