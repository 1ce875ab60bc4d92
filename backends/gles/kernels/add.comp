// dst = a + b, for floats and quantized values
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
    dst_store(span, a_load(span) + b_load(span));
}
