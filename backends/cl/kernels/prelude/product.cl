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

// Four lines by four values of k from `at`, of which `lines` and `depth` exist. block[i] holds the lines at
// the i-th k. The loads run along whichever axis is the denser.
INLINE void load_block(Tensor t, int4 at, int lines, int depth, Sum4* block) {
    const bool along_k = t.strides.w <= t.strides.z;
    t.strides = along_k ? t.strides : t.strides.xywz;
    at = along_k ? at : at.xywz;
    const int vectors = along_k ? lines : depth;
    const int count = along_k ? depth : lines;
    const int4 next = (int4)(0, 0, 1, 0);
    const Sum4 p = load_or_zero(t, make_span(at, vectors > 0 ? count : 0));
    const Sum4 q = load_or_zero(t, make_span(at + next, vectors > 1 ? count : 0));
    const Sum4 r = load_or_zero(t, make_span(at + 2 * next, vectors > 2 ? count : 0));
    const Sum4 s = load_or_zero(t, make_span(at + 3 * next, vectors > 3 ? count : 0));
    block[0] = along_k ? (Sum4)(p.x, q.x, r.x, s.x) : p;
    block[1] = along_k ? (Sum4)(p.y, q.y, r.y, s.y) : q;
    block[2] = along_k ? (Sum4)(p.z, q.z, r.z, s.z) : r;
    block[3] = along_k ? (Sum4)(p.w, q.w, r.w, s.w) : s;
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
