// dst = a where the condition is not 0, else b, bit for bit
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
    bvec4 holds = bvec4(condition_load_integers(span));
    dst_store_wrapped(span, mix(b_load_bits(b_strides, span), a_load_bits(a_strides, span), holds));
}
