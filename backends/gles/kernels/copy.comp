// dst = src, bit for bit
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
    dst_store_wrapped(span, src_load_bits(src_strides, span));
}
