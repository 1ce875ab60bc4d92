// sums = a + b; dst = activation(sums x factors + addends)
#include "prelude/activation.glsl"
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
    vec4 sum = a_load(span) + b_load(span);
    vec4 result = activate(sum * factors_load(span) + addends_load(span));
    if (store_sums != 0) {
        sums_store(span, sum);
    }
    dst_store(span, result);
}
