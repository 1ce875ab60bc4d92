// Rounding to a float format, in plain double arithmetic so that every machine gives the same bits.
#pragma once

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <limits>

namespace assay {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// For exponents of normal doubles.
constexpr double power_of_two(int exponent) {
    return std::bit_cast<double>(static_cast<uint64_t>(exponent + 1023) << 52);
}

/// The largest power of two that is not above |x|.
constexpr double binade(double x) {
    return std::bit_cast<double>(std::bit_cast<uint64_t>(x) & (uint64_t{0x7ff} << 52));
}

struct FloatFormat {
    /// Significant bits, with the hidden one.
    int bits;
    double min_normal;
    double max;

    /// The largest relative error of rounding to nearest.
    constexpr double unit_roundoff() const { return power_of_two(-bits); }
    constexpr double min_subnormal() const { return min_normal * power_of_two(1 - bits); }
    bool is_subnormal(double x) const { return x != 0 && std::abs(x) < min_normal; }

    /// The gap between the values around x. Beyond the largest value it stays as it is there.
    double ulp(double x) const {
        return binade(std::clamp(std::abs(x), min_normal, max)) * power_of_two(1 - bits);
    }

    /// Ties go to even, and overflow gives an infinity.
    double nearest(double x) const {
        // A double of this size has no bits below the format's last, so the sum is rounded there.
        const double shifter = ulp(x) * 0x1p52;
        const double magnitude = (std::abs(x) + shifter) - shifter;
        return std::copysign(magnitude > max ? infinity : magnitude, x);
    }

    /// The largest value that is not above x.
    double down(double x) const {
        const double near = nearest(x);
        if (!(near > x)) {
            return near;
        }
        if (near == infinity) {
            return max;
        }
        return x < -max ? -infinity : near - ulp(x);
    }
    double up(double x) const { return -down(-x); }
};

}  // namespace assay
