// Rounding to F32 and F16, in plain double arithmetic so that every machine gives the same bits.
#pragma once

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <limits>

#include "assay/framework/descriptor/data_type.hpp"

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

inline constexpr FloatFormat f32_format{24, FLT_MIN, FLT_MAX};
inline constexpr FloatFormat f16_format{11, 0x1p-14, 65504};

constexpr const FloatFormat& format_of(DataType type) {
    return type == f16 ? f16_format : f32_format;
}

inline double half_to_double(uint16_t half) {
    const int exponent = (half >> 10) & 31;
    const int fraction = half & 1023;
    double magnitude = (exponent == 0 ? 2 * fraction : 1024 + fraction) * power_of_two(exponent - 25);
    if (exponent == 31) {
        magnitude = fraction == 0 ? infinity : not_a_number;
    }
    return std::bit_cast<double>(std::bit_cast<uint64_t>(magnitude) | uint64_t{half} >> 15 << 63);
}

/// Rounds once, to nearest.
inline uint16_t double_to_half(double x) {
    const double magnitude = std::abs(f16_format.nearest(x));
    uint64_t half = std::isnan(x) ? 0x7e00 : 0x7c00;
    if (magnitude < f16_format.min_normal) {
        half = static_cast<uint16_t>(magnitude * 0x1p24);
    } else if (magnitude < infinity) {
        half = (std::bit_cast<uint64_t>(magnitude) >> 42) - ((1023 - 15) << 10);
    }
    return static_cast<uint16_t>(half | std::bit_cast<uint64_t>(x) >> 63 << 15);
}

}  // namespace assay
