// dst = weight x (the terms of a share of each line, combined)
#include "prelude/lines.glsl"
#include "prelude/math.glsl"

vec4 combined(vec4 x, vec4 y) {
    return combine == PRODUCT ? x * y : combine == LEAST ? min(x, y) : combine == GREATEST ? max(x, y) : x + y;
}

vec4 term_of(vec4 x, vec4 middle) {
    vec4 d = x - middle;
    return term == MAGNITUDE ? abs(x) : term == SQUARE ? d * d : term == POWER ? decay(rate * d) : x;
}

void main() {
    Share share = own_share();
    if (share.lines.count == 0) {
        return;
    }
    vec4 middle = centre_load(share.lines);
    // GLSL ES promises no infinity.
    const float largest = 3.4028234664e38;
    vec4 neutral = vec4(combine == PRODUCT ? 1.0 : combine == LEAST ? largest : combine == GREATEST ? -largest : 0.0);
    vec4 total = neutral;
    for (int n = share.part; n < loads; n += parts) {
        Span span = span_of_load(share, n);
        total = combined(total, mix(neutral, term_of(src_load(span), middle), lessThan(LANES, ivec4(span.count))));
    }
    if (along != 0) {
        total = combined(total, total.zwxy);
        total = combined(total, total.yxwz);
    }
    dst_store(share.lines, total * weight);
}
