// For kernels that write sums of products to `sums`.

#if sums_TYPE == F32
#define Sum4 vec4
#define SUM_BITS floatBitsToUint
#else
#define Sum4 ivec4
#define SUM_BITS uvec4
#endif

// Four lines by four values of k, as vectors along whichever axis is the denser.
struct Block {
    Sum4 p, q, r, s;
};

bool runs_along_k(ivec4 strides) {
    return strides.w <= strides.z;
}

// A block of an operand of these strides, with each vector holding the four lines at one k.
Block by_k(ivec4 strides, Block v) {
    if (runs_along_k(strides)) {
        return Block(Sum4(v.p.x, v.q.x, v.r.x, v.s.x), Sum4(v.p.y, v.q.y, v.r.y, v.s.y),
                     Sum4(v.p.z, v.q.z, v.r.z, v.s.z), Sum4(v.p.w, v.q.w, v.r.w, v.s.w));
    }
    return v;
}

// With `accumulate`, adds to what an earlier launch left.
void store_sums(Span span, Sum4 value) {
    if (accumulate != 0) {
        value += sums_DECODE(sums_load_bits(sums_strides, span));
    }
    sums_store_wrapped(span, SUM_BITS(value));
}
