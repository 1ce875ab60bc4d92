// dst = a - b, wrapped, or the lesser or the greater
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
    ivec4 x = a_load_integers(span);
    ivec4 y = b_load_integers(span);
    ivec4 extreme = operation == MIN ? min(x, y) : max(x, y);
    dst_store_wrapped(span, operation == SUB ? uvec4(x) - uvec4(y) : uvec4(extreme));
}
