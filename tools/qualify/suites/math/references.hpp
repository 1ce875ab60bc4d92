// The references that are not simply the C library's functions of doubles.
#pragma once

#include "assay/framework/numeric/formats.hpp"

namespace assay::driver::math::reference {

/// An inexact sum gets an odd last bit, so that rounding it again, to any side, is like rounding once.
inline double add(double x, double y) {
    const double sum = x + y;
    const double from_y = sum - x;
    const double lost = (x - (sum - from_y)) + (y - from_y);
    if (!std::isfinite(sum) || lost == 0 || (std::bit_cast<uint64_t>(sum) & 1) != 0) {
        return sum;
    }
    return std::nextafter(sum, std::copysign(infinity, lost));
}

inline double subtract(double x, double y) {
    return add(x, -y);
}

/// Exact for floats.
inline double multiply(double x, double y) {
    return x * y;
}

inline double multiply_add(double x, double y, double z) {
    return add(x * y, z);
}

inline double divide(double x, double y) {
    return x / y;
}

inline double reciprocal(double x) {
    return 1 / x;
}

inline double rsqrt(double x) {
    return 1 / std::sqrt(x);
}

/// Half of all floats lie where the C library is slow to report overflow and underflow. Any value that is far
/// outside the range of floats serves there.
template <double (*exponential)(double), int reach>
double saturated(double x) {
    if (std::abs(x) > reach && std::abs(x) < infinity) {
        return x > 0 ? 0x1p600 : 0x1p-600;
    }
    return exponential(x);
}

inline constexpr auto exp = saturated<::exp, 400>;
inline constexpr auto exp2 = saturated<::exp2, 500>;
inline constexpr auto exp10 = saturated<::exp10, 150>;

}  // namespace assay::driver::math::reference
