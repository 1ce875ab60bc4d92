// Between the bits of one element and its value. The table of formats takes a codec for each row.
#pragma once

#include "assay/framework/numeric/float_format.hpp"

namespace assay::codec {

/// What the largest exponent of a float format holds.
enum class Top {
    /// Infinities and NaN, as in IEEE 754.
    infinities,
    /// Numbers, but for one NaN with every bit set. What overflows becomes that NaN.
    one_nan,
    /// Only numbers. What overflows saturates, and a NaN becomes zero.
    numbers
};

template <int exponent_bits, int fraction_bits, Top top = Top::infinities>
struct Float {
    static constexpr int bits = 1 + exponent_bits + fraction_bits;
    static constexpr int bias = (1 << (exponent_bits - 1)) - 1;
    static constexpr uint64_t one_exponent = uint64_t{1} << fraction_bits;
    static constexpr uint64_t all_but_sign = (uint64_t{1} << (bits - 1)) - 1;
    static constexpr uint64_t largest = all_but_sign - (top == Top::infinities ? one_exponent
                                                        : top == Top::one_nan  ? 1
                                                                               : 0);

    static constexpr double finite(uint64_t magnitude) {
        const auto exponent = static_cast<int>(magnitude >> fraction_bits);
        const uint64_t fraction = magnitude & (one_exponent - 1);
        return static_cast<double>(exponent == 0 ? 2 * fraction : one_exponent + fraction) *
               power_of_two(exponent - bias - fraction_bits);
    }

    static constexpr FloatFormat format{fraction_bits + 1, power_of_two(1 - bias), finite(largest)};

    static double decode(uint64_t word) {
        const uint64_t magnitude = word & all_but_sign;
        const bool is_infinite = top == Top::infinities && magnitude == largest + 1;
        const double size = magnitude <= largest ? finite(magnitude) : is_infinite ? infinity : not_a_number;
        return std::bit_cast<double>(std::bit_cast<uint64_t>(size) | word >> (bits - 1) << 63);
    }

    /// Rounds once, to nearest.
    static uint64_t encode(double value) {
        const double size = std::abs(format.nearest(value));
        uint64_t magnitude = top == Top::numbers ? largest : largest + 1;
        if (std::isnan(value)) {
            magnitude = top == Top::numbers ? 0 : magnitude | one_exponent >> 1;
        } else if (size < format.min_normal) {
            magnitude = static_cast<uint64_t>(size / format.min_subnormal());
        } else if (size < infinity) {
            magnitude =
                (std::bit_cast<uint64_t>(size) >> (52 - fraction_bits)) - (1023 - bias) * one_exponent;
        }
        return magnitude | std::bit_cast<uint64_t>(value) >> 63 << (bits - 1);
    }
};

/// A format that the processor converts itself.
template <class Real, class Word>
struct NativeFloat {
    using Limits = std::numeric_limits<Real>;
    static constexpr int bits = 8 * sizeof(Real);
    static constexpr FloatFormat format{Limits::digits, Limits::min(), Limits::max()};

    static double decode(uint64_t word) { return std::bit_cast<Real>(static_cast<Word>(word)); }
    static uint64_t encode(double value) { return std::bit_cast<Word>(static_cast<Real>(value)); }
};

/// Beyond 2^53 a value is the nearest double, and only the bits are exact.
template <int width, bool is_signed>
struct Integer {
    static constexpr int bits = width;
    static constexpr uint64_t all_bits = ~uint64_t{0} >> (64 - width);
    static constexpr uint64_t largest = is_signed ? all_bits >> 1 : all_bits;
    static constexpr double highest = static_cast<double>(largest);
    static constexpr double lowest = is_signed ? -power_of_two(width - 1) : 0;

    static double decode(uint64_t word) {
        return is_signed ? static_cast<double>(static_cast<int64_t>(word << (64 - width)) >> (64 - width))
                         : static_cast<double>(word);
    }

    /// Rounds to nearest, saturates, and takes a NaN as 0.
    static uint64_t encode(double value) {
        if (std::isnan(value) || value >= highest) {
            return std::isnan(value) ? 0 : largest;
        }
        // From this size on a double has no fraction, so the sum is rounded to an integer.
        constexpr double shifter = 0x1p52;
        const double size = std::abs(std::max(value, lowest));
        const auto whole = static_cast<uint64_t>(size < shifter ? (size + shifter) - shifter : size);
        return (value < 0 ? 0 - whole : whole) & all_bits;
    }
};

using Half = Float<5, 10>;
using Single = NativeFloat<float, uint32_t>;

}  // namespace assay::codec

namespace assay {

/// Every backend may compute in F32, whatever its operands are, and none has to be wider.
inline constexpr FloatFormat f32_format = codec::Single::format;
inline constexpr FloatFormat f16_format = codec::Half::format;

}  // namespace assay
