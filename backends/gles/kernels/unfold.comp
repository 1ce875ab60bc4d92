// dst [group, pixel, tap, channel] = the element of src that each meets, or the zero point, bit for bit
#include "prelude/elementwise.glsl"
#include "prelude/sweep.glsl"

void main() {
    Span span = own_span();
    Span from = source_span(span.at.y, span.at.z, span.at.x * shape.w + span.at.w, span.count);
    dst_store_wrapped(span, from.count > 0 ? src_load_bits(src_strides, from) : uvec4(src_zero_point));
}
