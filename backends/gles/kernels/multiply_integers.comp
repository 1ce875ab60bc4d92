// dst = a x b / divisor: exact, then rounded, then wrapped or saturated. The product's magnitude is kept in
// two words.
#include "prelude/elementwise.glsl"

// `minus` is all ones in the lanes to negate, and zero in the others.
uvec4 negate_where(uvec4 x, ivec4 minus) {
    return (x ^ uvec4(minus)) - uvec4(minus);
}

// What to add to a magnitude, so that a division which truncates rounds as asked.
uvec4 rounding_offset(uvec4 low, ivec4 minus) {
    uvec4 midpoint = uvec4(rounding == TO_ZERO ? 0 : divisor / 2);
    if (rounding == TO_ZERO || divisor % 2 == 1) {
        return midpoint;
    }
    bvec4 tie_shrinks = rounding == HALF_UP ? bvec4(minus) : equal(low & uint(divisor), uvec4(0u));
    return mix(midpoint, midpoint - 1u, tie_shrinks);
}

void main() {
    Span span = own_span();
    ivec4 x = a_load_integers(span);
    ivec4 y = b_load_integers(span);
    ivec4 minus = (x ^ y) >> 31;
    uvec4 high;
    uvec4 product;
    umulExtended(negate_where(uvec4(x), x >> 31), negate_where(uvec4(y), y >> 31), high, product);

    uvec4 low = product + rounding_offset(product, minus);
    high = mix(high, high + 1u, lessThan(low, product));
    // Only the products of S32 have a high word, and their divisor is a power of two.
    int shift = findMSB(divisor);
    low = (low / uint(divisor)) | (high << 1 << (31 - shift));
    high >>= shift;

    ivec4 result = ivec4(negate_where(low, minus));
    if (saturates != 0) {
        result = saturate_to(dst_TYPE, mix(result, minus ^ 0x7fffffff, bvec4(high | (low >> 31))));
    }
    dst_store_wrapped(span, uvec4(result));
}
