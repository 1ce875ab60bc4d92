// Math functions on four floats. Each limit of error holds against the exact value, over the whole
// range, with subnormal arguments and results. NaN, infinities and zeros behave as in C's <math.h>.
#pragma once

#include <limits>
#include <numbers>

#include "assay/backends/neon/vector/lanes.hpp"

namespace assay::neon::math {

/// first + rest[0] x + rest[1] x^2 + ...
template <class... Rest>
F32 polynomial(F32 x, float first, Rest... rest) {
    if constexpr (sizeof...(rest) == 0) {
        return splat(first);
    } else {
        return fused(polynomial(x, rest...), x, splat(first));
    }
}

inline F32 copy_sign(F32 magnitude, F32 sign) {
    return vbslq_f32(vdupq_n_u32(0x80000000), sign, magnitude);
}

/// NaN stays NaN.
inline F32 clamp(F32 x, float lower, float upper) {
    return vminq_f32(vmaxq_f32(x, splat(lower)), splat(upper));
}

/// Twice the precision of a float, as high + low.
struct Extended {
    F32 high;
    F32 low = splat(0);
};

inline Extended exact_product(F32 a, F32 b) {
    const F32 high = a * b;
    return {high, fused(a, b, -high)};
}

namespace detail {

constexpr float infinity = std::numeric_limits<float>::infinity();
// The first part has so few bits that its product with any exponent is exact.
constexpr float ln2_high = 0x1.62e4p-1F;
constexpr float ln2_low = static_cast<float>(std::numbers::ln2 - double{ln2_high});

/// For n from -126 to 127.
inline F32 power_of_two(S32 n) {
    return vreinterpretq_f32_s32(vshlq_n_s32(n + 127, 23));
}

/// exp x = 2^exponent (1 + fraction)
struct Reduced {
    S32 exponent;
    F32 fraction;
};

inline Reduced reduce(Extended x) {
    const F32 n = vrndnq_f32(x.high * std::numbers::log2e_v<float>);
    const F32 r = fused(n, splat(-ln2_high), x.high) + fused(n, splat(-ln2_low), x.low);
    // Taylor's series: with |r| <= ln 2 / 2, the first term left out is under 2^-27.
    const F32 series = polynomial(r, 1.0F / 2, 1.0F / 6, 1.0F / 24, 1.0F / 120, 1.0F / 720, 1.0F / 5040);
    return {vcvtq_s32_f32(n), fused(r * r, series, r)};
}

inline uint32x4_t is_positive_and_finite(F32 x) {
    return vcgtzq_f32(x) & vcltq_f32(x, splat(infinity));
}

/// log x + addend, for a positive and finite x and a small addend.
inline F32 log_plus(F32 x, F32 addend) {
    const uint32x4_t subnormal = vcltq_f32(x, splat(std::numeric_limits<float>::min()));
    const S32 bits = vreinterpretq_s32_f32(vbslq_f32(subnormal, x * 0x1p23F, x));
    // x = 2^k (1 + f), with 1 + f between sqrt(1/2), whose bits these are, and sqrt 2.
    const S32 shift = vshrq_n_s32(vqsubq_s32(bits, vdupq_n_s32(0x3f3504f3)), 23);
    const F32 f = vreinterpretq_f32_s32(bits - vshlq_n_s32(shift, 23)) - 1.0F;
    const F32 k = vcvtq_f32_s32(shift + (vreinterpretq_s32_u32(subnormal) & -23));
    // log(1 + f) = 2 atanh s = 2s + s tail, and 2s = f - s f, so the leading term has no error.
    const F32 s = f / (f + 2.0F);
    const F32 tail = s * s * polynomial(s * s, 2.0F / 3, 2.0F / 5, 2.0F / 7, 2.0F / 9);
    return fused(k, splat(ln2_high), f + fused(s, tail - f, fused(k, splat(ln2_low), addend)));
}

/// log x, for an x that is not positive and finite.
inline F32 log_at_edges(F32 x) {
    const F32 other = vbslq_f32(vcltzq_f32(x), splat(std::numeric_limits<float>::quiet_NaN()), x);
    return vbslq_f32(vceqzq_f32(x), splat(-infinity), other);
}

}  // namespace detail

/// exp x as two factors, so that a product with it underflows or overflows only at the very end.
class Exponential {
public:
    explicit Exponential(Extended x) {
        const F32 high = clamp(x.high, -170, 170);
        const auto [exponent, fraction] =
            detail::reduce({high, vbslq_f32(vceqq_f32(high, x.high), x.low, splat(0))});
        const S32 half = vshrq_n_s32(exponent, 1);
        const F32 power = detail::power_of_two(half);
        first_ = fused(fraction, power, power);
        second_ = vbslq_f32(vcltq_f32(x.high, high), splat(0), detail::power_of_two(exponent - half));
    }

    F32 value() const { return first_ * second_; }
    F32 times(F32 factor) const { return first_ * factor * second_; }

private:
    F32 first_;
    F32 second_;
};

/// Within 1.5 ULP.
inline F32 exp(F32 x) {
    return Exponential({x}).value();
}

/// exp x - 1, within 2 ULP.
inline F32 expm1(F32 x) {
    const auto [exponent, fraction] = detail::reduce({clamp(x, -20, 88.75F)});
    // Halved, because 2^128 is no float.
    const F32 half = detail::power_of_two(exponent - 1);
    const F32 scaled = fused(half, fraction, half - 0.5F) * 2.0F;
    return copy_sign(vbslq_f32(vceqzq_s32(exponent), fraction, scaled), x);
}

/// Within 1.5 ULP.
inline F32 log(F32 x) {
    return vbslq_f32(detail::is_positive_and_finite(x), detail::log_plus(x, splat(0)),
                     detail::log_at_edges(x));
}

/// log(1 + x), within 1.5 ULP.
inline F32 log1p(F32 x) {
    const F32 sum = x + 1.0F;
    const F32 lost = x - (sum - 1.0F);
    const F32 value = copy_sign(detail::log_plus(sum, lost / sum), x);
    return vbslq_f32(detail::is_positive_and_finite(sum), value, detail::log_at_edges(sum));
}

/// Within 3 ULP.
inline F32 tanh(F32 x) {
    const F32 grown = expm1(vminq_f32(vabsq_f32(x), splat(10)) * 2.0F);
    return copy_sign(grown / (grown + 2.0F), x);
}

/// 1 / (1 + exp(-x)), within 1.5istic ULP.
inline F32 logistic(F32 x) {
    const F32 small = exp(-vabsq_f32(x));
    return vbslq_f32(vcltzq_f32(x), small, splat(1)) / (small + 1.0F);
}

/// erfc z x exp z^2 for z from 0 to 11, within 4 ULP. A larger z counts as 11: erfc is 0 there in
/// F32.
inline F32 scaled_erfc(F32 z) {
    z = vminq_f32(z, splat(11));
    // (1 + 2z) erfc z exp z^2 is nearly flat. As 1 + (q + 1) slope, it is exact at z = 0; the polynomial
    // interpolates that slope at the Chebyshev nodes of q.
    const F32 q_plus_one = (z + z) / (z + 2.0F);
    const F32 slope =
        polynomial(q_plus_one - 1.0F, 0.276978375F, -0.369742511F, 0.20371215F, -0.039653077F, -0.0145600641F,
                   0.00647479557F, 0.0021760756F, -0.000797000003F, -0.000430346187F, -2.68340745e-05F);
    return fused(q_plus_one, slope, splat(1)) / fused(z, splat(2), splat(1));
}

/// Within 1.5 ULP.
inline F32 erf(F32 x) {
    const F32 z = vabsq_f32(x);
    // Interpolates erf z / z - 1 at the Chebyshev nodes of z^2 in [0, 1].
    const F32 excess = polynomial(z * z, 0.128379166F, -0.376126267F, 0.112835947F, -0.026854212F,
                                  0.00518908742F, -0.000801686428F, 7.87587505e-05F);
    const F32 far = 1.0F - Exponential(exact_product(-z, z)).times(scaled_erfc(z));
    return copy_sign(vbslq_f32(vcltq_f32(z, splat(1)), fused(z, excess, z), far), x);
}

}  // namespace assay::neon::math
