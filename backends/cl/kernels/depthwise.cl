// sums [1, pixel, multiple, channel] = the sum over taps of src x weights [row, column, multiple, channel]
#include "prelude/elementwise.cl"
#include "prelude/product.cl"
#include "prelude/sweep.cl"

KERNEL void depthwise(ARGUMENTS) {
    const Span span = OWN_SPAN;
    Sum4 total = (Sum4)0;
    for (int tap = first_tap; tap < end_tap; ++tap) {
        const Span from = SOURCE_SPAN(span.at.y, tap, span.at.w, span.count);
        if (from.count > 0) {
            const int4 at = (int4)(tap / across_sizes.z, tap % across_sizes.z, span.at.zw);
            total += load_terms(src, from) * load_terms(weights, make_span(at, span.count));
        }
    }
    store_sums(sums, span, total, accumulate);
}
