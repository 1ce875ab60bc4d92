// An invocation reads both halves of its pairs before it writes either, so the output may be the input.
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
    vec4 x = src_x_load(span);
    vec4 y = src_y_load(span);
    vec4 c = cosines_load(span);
    vec4 s = sines_load(span);
    dst_x_store(span, x * c - y * s);
    dst_y_store(span, x * s + y * c);
}
