// What an implementation may do to numbers. docs/profiles.md gives the source of each entry.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "assay/framework/numeric/formats.hpp"

namespace assay {

enum class Math { div, sqrt, rsqrt, exp, expm1, log, log1p, tanh, erf, pow, sin };
inline constexpr size_t math_count = static_cast<size_t>(Math::sin) + 1;

/// A function may be off by the larger of (ulps + ulps_per_x |x|) ULP and `absolute`.
struct Accuracy {
    /// 0.5 means correctly rounded.
    double ulps = 0.5;
    double ulps_per_x = 0;
    double absolute = 0;

    bool operator==(const Accuracy&) const = default;
};

/// What an operator on one float format may do.
struct FormatRules {
    /// The narrowest formats in which it may sum, and may do all else.
    DataType accumulator = f32;
    DataType arithmetic = f32;
    /// The most significant bits that each factor of a sum of products keeps.
    int factor_bits = f32_format.bits;
    bool flushes = false;

    bool operator==(const FormatRules&) const = default;
};

struct Profile {
    /// As it was given: the name of a built-in profile, then any changes.
    std::string text;

    std::array<FormatRules, format_count> formats{};
    /// A float convolution may be computed by Winograd's minimal filtering.
    bool allows_winograd = false;
    /// Otherwise a result may go to either neighbour.
    bool rounds_to_nearest = true;
    /// Otherwise nothing is promised once an infinity or a NaN appears.
    bool keeps_non_finite = true;
    /// Equal inputs give equal bits.
    bool deterministic = true;
    /// In steps, beyond the half step of rounding, where quantized inputs give a quantized result: how far
    /// one element may be off, and how far all may be off in the same direction.
    double requantize_error = 0.25;
    double requantize_bias = 0.25;
    std::array<Accuracy, math_count> math{};

    const Accuracy& accuracy(Math function) const { return math[static_cast<size_t>(function)]; }
    const FormatRules& rules(DataType type) const { return formats[static_cast<size_t>(type) - 1]; }
    FormatRules& rules(DataType type) { return formats[static_cast<size_t>(type) - 1]; }
    /// A format with the range of F32 loses its subnormals wherever F32 does, since it is computed in F32.
    bool flushes(DataType type) const {
        return rules(type).flushes ||
               (rules(f32).flushes && is_float(type) && format_of(type).min_normal <= f32_format.min_normal);
    }
    /// The float type in which an operator on `type` may sum, and may do all else.
    DataType accumulator(DataType type) const { return rules(type).accumulator; }
    DataType arithmetic(DataType type) const { return rules(type).arithmetic; }
    /// The significant bits that a factor of this type keeps, and whether it has more.
    int factor_bits(DataType type) const { return std::min(rules(type).factor_bits, format_of(type).bits); }
    bool cuts_factors(DataType type) const { return factor_bits(type) < format_of(type).bits; }

    bool operator==(const Profile&) const = default;

    /// Reads "opencl", or "arm f32_subnormals=flushed exp=8". Throws InputError.
    static Profile parse(std::string_view text);
    static std::vector<std::string> built_in_names();
};

}  // namespace assay
