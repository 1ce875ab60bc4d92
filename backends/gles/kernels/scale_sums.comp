// dst = alpha x sums + beta x bias
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
    dst_store(span, alpha * sums_load(span) + beta * bias_load(span));
}
