// A table's entry is two positions, and the weight of the second.
#include "prelude/pixels.glsl"

vec4 blend(vec4 a, vec4 b, float weight) {
    return (1.0 - weight) * a + weight * b;
}

void main() {
    Span span = own_span();
    vec4 down = rows_load(entry(span.at.y));
    vec4 across = columns_load(entry(span.at.z));
    ivec2 y = ivec2(down.xy);
    ivec2 x = ivec2(across.xy);
    vec4 result = pixel(span, y.x, x.x);
    if (blends != 0) {
        vec4 upper = blend(result, pixel(span, y.x, x.y), across.z);
        vec4 lower = blend(pixel(span, y.y, x.x), pixel(span, y.y, x.y), across.z);
        result = blend(upper, lower, down.z);
    }
    dst_store(span, result);
}
