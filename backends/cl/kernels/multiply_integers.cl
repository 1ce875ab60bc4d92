// dst = a x b / divisor: exact, then rounded, then wrapped or saturated. 64-bit integers are optional on
// embedded devices, so the product's magnitude is kept in two words.
#include "prelude/elementwise.cl"

// What to add to a magnitude, so that a division which truncates rounds as asked.
INLINE uint4 rounding_offset(int rounding, uint divisor, uint4 low, int4 negative) {
    const uint4 midpoint = (uint4)(divisor / 2);
    if (rounding == TO_ZERO) {
        return (uint4)0;
    }
    if (divisor % 2 == 1) {
        return midpoint;
    }
    const int4 tie_shrinks = rounding == HALF_UP ? negative : (low & divisor) == 0u;
    return tie_shrinks ? midpoint - 1u : midpoint;
}

KERNEL void multiply_integers(ARGUMENTS) {
    const Span span = OWN_SPAN;
    const int4 x = load_integers(a, span);
    const int4 y = load_integers(b, span);
    const int4 negative = (x ^ y) < 0;
    const uint4 x_size = x < 0 ? -as_uint4(x) : as_uint4(x);
    const uint4 y_size = y < 0 ? -as_uint4(y) : as_uint4(y);
    const uint4 product = x_size * y_size;

    uint4 low = product + rounding_offset(rounding, (uint)divisor, product, negative);
    // The offset is small, so it has carried exactly if it has cleared the top bit.
    uint4 high = mul_hi(x_size, y_size) + ((product & ~low) >> 31u);
    // Only the products of S32 have a high word, and their divisor is a power of two.
    const uint shift = 31 - clz((uint)divisor);
    low = (low / (uint)divisor) | (high << 1u << (31 - shift));
    high >>= shift;

    const uint4 wrapped = negative ? -low : low;
    if (saturates) {
        const int4 overflows = (high | (low >> 31u)) != 0u;
        store_saturated(dst, span, overflows ? (negative ? (int4)INT_MIN : (int4)INT_MAX) : as_int4(wrapped));
    } else {
        store_wrapped(dst, span, wrapped);
    }
}
