// dst = activation(src)
#include "prelude/activation.glsl"
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
    dst_store(span, activate(src_load(span)));
}
