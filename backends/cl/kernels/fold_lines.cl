// dst = weight x (the terms of a share of each line, combined)
#include "prelude/lines.cl"

INLINE float4 combined(int combine, float4 x, float4 y) {
    switch (combine) {
        case PRODUCT: return x * y;
        case LEAST: return fmin(x, y);
        case GREATEST: return fmax(x, y);
        default: return x + y;
    }
}

INLINE float4 term_of(int term, float4 x, float4 middle, float rate) {
    switch (term) {
        case MAGNITUDE: return fabs(x);
        case SQUARE: return (x - middle) * (x - middle);
        case POWER: return exp(rate * (x - middle));
        default: return x;
    }
}

KERNEL void fold_lines(ARGUMENTS) {
    const Share share = OWN_SHARE;
    if (share.lines.count == 0) {
        return;
    }
    const float4 middle = load(centre, share.lines);
    const float4 neutral = (float4)(combine == PRODUCT    ? 1.0f
                                    : combine == LEAST    ? INFINITY
                                    : combine == GREATEST ? -INFINITY
                                                          : 0.0f);
    float4 total = neutral;
    for (int n = share.part; n < loads; n += parts) {
        const Span span = LOAD_SPAN(share, n);
        const float4 terms = term_of(term, load(src, span), middle, rate);
        total = combined(combine, total, select(neutral, terms, LANES < (int4)span.count));
    }
    if (along) {
        total = combined(combine, total, total.zwxy);
        total = combined(combine, total, total.yxwz);
    }
    store(dst, share.lines, total * weight);
}
