// sums [1, pixel, multiple, channel] = the sum over taps of src x weights [row, column, multiple, channel]
#include "prelude/elementwise.glsl"
#include "prelude/product.glsl"
#include "prelude/sweep.glsl"

void main() {
    Span span = own_span();
    Sum4 total = Sum4(0);
    for (int tap = first_tap; tap < end_tap; ++tap) {
        Span from = source_span(span.at.y, tap, span.at.w, span.count);
        if (from.count > 0) {
            Span taken = Span(ivec4(tap / across_sizes.z, tap % across_sizes.z, span.at.zw), span.count);
            total += src_DECODE(src_load_bits(src_strides, from)) *
                     weights_DECODE(weights_load_bits(weights_strides, taken));
        }
    }
    store_sums(span, total);
}
