// dst = round(src / scales) + zero point, saturated
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
    dst_store_steps(span, src_load(span) / scales_load(span));
}
