// sums = a + b; dst = activation(sums x factors + addends)
#include "prelude/activation.cl"
#include "prelude/elementwise.cl"

KERNEL void add_mul_add(ARGUMENTS) {
    const Span span = OWN_SPAN;
    const float4 sum = load(a, span) + load(b, span);
    const float4 result = ACTIVATE(sum * load(factors, span) + load(addends, span));
    if (store_sums) {
        store(sums, span, sum);
    }
    store(dst, span, result);
}
