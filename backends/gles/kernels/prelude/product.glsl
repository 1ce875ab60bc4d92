// For kernels that write sums of products to `sums`.

#if sums_TYPE == F32
#define Sum4 vec4
#define SUM_BITS floatBitsToUint
#else
#define Sum4 ivec4
#define SUM_BITS uvec4
#endif

// With `accumulate`, adds to what an earlier launch left.
void store_sums(Span span, Sum4 value) {
    if (accumulate != 0) {
        value += sums_DECODE(sums_load_bits(sums_strides, span));
    }
    sums_store_wrapped(span, SUM_BITS(value));
}
