// dst [group, pixel, tap, channel] = the element of src that each meets, or the zero point, bit for bit
#include "prelude/elementwise.cl"
#include "prelude/sweep.cl"

KERNEL void unfold(ARGUMENTS) {
    const Span span = OWN_SPAN;
    const Span from = SOURCE_SPAN(span.at.y, span.at.z, span.at.x * shape.w + span.at.w, span.count);
    store_wrapped(dst, span, as_uint4(from.count > 0 ? load_integers(src, from) : (int4)src.zero_point));
}
