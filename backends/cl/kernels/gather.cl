// dst = src at the positions that `picks` name along an axis. src stands at the last of them.
#include "prelude/elementwise.cl"

INLINE int4 load_shifted(Tensor t, int shift, int4 at, int count) {
    t.offset += shift;
    return load_integers(t, make_span(at, count));
}

KERNEL void gather(ARGUMENTS) {
    const Span span = OWN_SPAN;
    const int4 named = load_integers(picks, span);
    const int4 position = clamp(named + ((named < 0) & axis_size), (int4)0, (int4)(axis_size - 1));
    const int4 shift = (position - (axis_size - 1)) * axis_stride;
    int4 value;
    if (picks.strides.w == 0) {
        value = load_shifted(src, shift.x, span.at, span.count);
    } else {
        // A row of picks is no row of src, whose stride is then 0.
        const int count = min(span.count, 1);
        value = (int4)(load_shifted(src, shift.x, span.at, count).x, load_shifted(src, shift.y, span.at, count).x,
                       load_shifted(src, shift.z, span.at, count).x, load_shifted(src, shift.w, span.at, count).x);
    }
    store_wrapped(dst, span, as_uint4(value));
}
