// dst = src / (bias + weight sum(src^2))^beta, summed over a window along the second axis
#include "prelude/elementwise.glsl"

void main() {
    Span span = own_span();
    int last = min(span.at.y + after, shape.y - 1);
    vec4 sum = vec4(0.0);
    for (int channel = max(span.at.y - before, 0); channel <= last; ++channel) {
        vec4 x = src_load(Span(ivec4(span.at.x, channel, span.at.zw), span.count));
        sum += x * x;
    }
    dst_store(span, src_load(span) * exp(-beta * log(bias + weight * sum)));
}
