// For sums of products. An operand is [batch, batch, line, k], where a line is a row of the left matrix or a
// column of the right one.

#if sums_TYPE == F32
typedef float4 Sum4;
#define load_terms load
#else
typedef int4 Sum4;
#define load_terms load_steps
#endif

// Zero beyond the span, so that tails need no code of their own.
INLINE Sum4 load_or_zero(Tensor t, Span span) {
    return LANES < span.count ? load_terms(t, span) : (Sum4)0;
}

// Four elements from an index that is a multiple of four. The constants leave only the vector load.
INLINE Sum4 load_aligned(Tensor t, int index) {
    t.offset = index & ~3;
    t.strides = (int4)(0, 0, 0, 1);
    return load_terms(t, make_span((int4)0, 4));
}

// Four lines by four values of k, as vectors along whichever axis is the denser.
typedef struct {
    Sum4 p, q, r, s;
} Block;

INLINE bool runs_along_k(Tensor t) {
    return t.strides.w <= t.strides.z;
}

// The block from `at`, of which `extent` lines and values of k exist.
INLINE Block load_block(Tensor t, int4 at, int2 extent) {
    if (!runs_along_k(t)) {
        t.strides = t.strides.xywz;
        at = at.xywz;
        extent = extent.yx;
    }
    if (extent.x >= 4 && extent.y >= 4) {
        const int first = indices(t, make_span(at, 4)).x;
        const int step = t.strides.z;
        // Nothing here uses a loaded value, so a GPU goes on working while the loads are under way.
        if (t.strides.w == 1 && ((first | step) & 3) == 0) {
            const Block whole = {load_aligned(t, first), load_aligned(t, first + step),
                                 load_aligned(t, first + 2 * step), load_aligned(t, first + 3 * step)};
            return whole;
        }
    }
    const int4 next = (int4)(0, 0, 1, 0);
    const Block block = {load_or_zero(t, make_span(at, extent.x > 0 ? extent.y : 0)),
                         load_or_zero(t, make_span(at + next, extent.x > 1 ? extent.y : 0)),
                         load_or_zero(t, make_span(at + 2 * next, extent.x > 2 ? extent.y : 0)),
                         load_or_zero(t, make_span(at + 3 * next, extent.x > 3 ? extent.y : 0))};
    return block;
}

// A block of `t` with each vector holding the four lines at one k.
INLINE Block by_k(Tensor t, Block v) {
    const Block turned = {(Sum4)(v.p.x, v.q.x, v.r.x, v.s.x), (Sum4)(v.p.y, v.q.y, v.r.y, v.s.y),
                          (Sum4)(v.p.z, v.q.z, v.r.z, v.s.z), (Sum4)(v.p.w, v.q.w, v.r.w, v.s.w)};
    if (runs_along_k(t)) {
        return turned;
    }
    return v;
}

// With `accumulate`, adds to what an earlier launch left.
INLINE void store_sums(Tensor sums, Span span, Sum4 value, int accumulate) {
    if (accumulate) {
        value += load_terms(sums, span);
    }
#if sums_TYPE == F32
    store(sums, span, value);
#else
    store_wrapped(sums, span, as_uint4(value));
#endif
}
