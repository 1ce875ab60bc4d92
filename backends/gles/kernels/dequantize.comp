// dst = scales x (src - zero point)
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
    dst_store(span, vec4(src_load_integers(span) - src_zero_point) * scales_load(span));
}
