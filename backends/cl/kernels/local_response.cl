// dst = src / (bias + weight sum(src^2))^beta, summed over a window along the second axis
#include "prelude/elementwise.cl"

KERNEL void local_response(ARGUMENTS) {
    const Span span = OWN_SPAN;
    const int last = min(span.at.y + after, shape.y - 1);
    float4 sum = (float4)0.0f;
    for (int channel = max(span.at.y - before, 0); channel <= last; ++channel) {
        const float4 x = load(src, make_span((int4)(span.at.x, channel, span.at.zw), span.count));
        sum += x * x;
    }
    store(dst, span, load(src, span) * exp(-beta * log(bias + weight * sum)));
}
