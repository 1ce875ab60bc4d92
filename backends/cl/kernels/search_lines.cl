// dst = the greatest key in a share of each line, or the greatest position whose key is the line's centre
#include "prelude/lines.cl"

// Integers in the order of the elements. The two zeros get the same.
INLINE int4 load_keys(Tensor t, Span span) {
    if (!IS_FLOAT(t.type)) {
        return load_integers(t, span);
    }
    const int4 bits = as_int4(load(t, span));
    return select(bits, -(bits & INT_MAX), bits < (int4)0);
}

KERNEL void search_lines(ARGUMENTS) {
    const Share share = OWN_SHARE;
    if (share.lines.count == 0) {
        return;
    }
    const int4 wanted = load_integers(centre, share.lines);
    int4 best = (int4)INT_MIN;
    for (int n = share.part; n < loads; n += parts) {
        const Span span = LOAD_SPAN(share, n);
        const int4 keys = load_keys(src, span) ^ key_flip;
        const int4 positions = along ? 4 * n + min(LANES, (int4)(span.count - 1)) : (int4)n;
        best = max(best,
                   takes_positions ? select((int4)INT_MIN, positions ^ position_flip, keys == wanted) : keys);
    }
    if (along) {
        best = max(best, best.zwxy);
        best = max(best, best.yxwz);
    }
    store_wrapped(dst, share.lines, as_uint4(best ^ result_flip));
}
