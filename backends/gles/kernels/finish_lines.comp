// dst = src + addend, or its root, or the inverse of that
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
    vec4 x = src_load(span) + addend;
    dst_store(span, finish == ROOT ? sqrt(x) : finish == INVERSE_ROOT ? inversesqrt(x) : x);
}
