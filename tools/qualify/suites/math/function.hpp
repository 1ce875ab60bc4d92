// What is known of one math function, whatever the device.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "assay/framework/numeric/formats.hpp"

namespace assay::driver::math {

/// x, y and z. Those that a function does not take are 1.
using Arguments = std::array<double, 3>;

/// The true value, in double precision. Where a result must be correctly rounded, it rounds as the true value
/// does, in every direction.
class Reference {
public:
    Reference(double (*of_one)(double)) : of_one_(of_one) {}
    Reference(double (*of_two)(double, double)) : of_two_(of_two) {}
    Reference(double (*of_three)(double, double, double)) : of_three_(of_three) {}

    size_t arity() const { return of_one_ != nullptr ? 1 : of_two_ != nullptr ? 2 : 3; }

    double operator()(const Arguments& at) const {
        return of_one_ != nullptr   ? of_one_(at[0])
               : of_two_ != nullptr ? of_two_(at[0], at[1])
                                    : of_three_(at[0], at[1], at[2]);
    }

private:
    double (*of_one_)(double) = nullptr;
    double (*of_two_)(double, double) = nullptr;
    double (*of_three_)(double, double, double) = nullptr;
};

/// As a limit it leaves no choice at a tie, nor where the true value is a float.
inline constexpr double correctly_rounded = 0.5;
inline constexpr double unpromised = not_a_number;

/// In ULP.
struct Limits {
    /// OpenCL's full profile, or GLSL's highp.
    double full = unpromised;
    double embedded = unpromised;
    /// Unpromised if the function takes no half.
    double half = unpromised;
    double half_embedded = unpromised;
};

/// A limit that depends on the arguments.
struct Formula {
    std::string_view text;
    double (*ulps)(const Arguments& at, double truth) = nullptr;
};

enum Trait : unsigned {
    /// The reference can be a power of two where the true value is a little larger, as exp(1e-30) is.
    rounds_down_to_powers = 1U << 0,
    /// x * y + z, with one rounding or with two.
    may_round_twice = 1U << 1,
    may_always_flush = 1U << 2,
    any_zero_will_do = 1U << 3,
    /// The limit holds under the build option for correctly rounded division and square roots.
    needs_rounding_option = 1U << 4,
    /// Nothing is promised before OpenCL 3.0.
    promised_since_3 = 1U << 5,
    scalar_only = 1U << 6,
    /// Within each binade, the function and its limit only rise or only fall.
    monotonic = 1U << 7,
    /// OpenCL C, 7.5.1, says which zero it gives for a negative argument.
    lists_its_zeros = 1U << 8,
};

/// Where OpenCL allows no error at all. Every function must give NaN and infinities where they are true.
enum class Prescribed {
    /// A result of 0, 1, -1 or 2 at an argument that is zero or not finite, and a root at 1.
    as_in_c99,
    /// The same, and the powers of 1.
    as_for_pow,
    /// hypot(x, 0) is |x|.
    beside_a_zero,
    at_infinities,
    nowhere,
    /// As for 1 / sqrt(x), of which nothing says whether it keeps the sign of a zero.
    nowhere_and_open_at_minus_zero,
};

struct Span {
    double low = -12;
    double high = 12;
};

struct Function {
    std::string_view name;
    /// Of x, y and z, whose type is T.
    std::string_view expression;
    Reference reference;
    Limits limits;
    /// Where inference has its first argument.
    Span dense;
    unsigned traits = 0;
    Prescribed prescribed = Prescribed::as_in_c99;
    /// Takes the place of `limits`.
    Formula formula;
    /// If it differs from `expression`.
    std::string_view vector_expression;

    size_t arity() const { return reference.arity(); }
    bool has(Trait trait) const { return (traits & trait) != 0; }
};

const std::vector<Function>& opencl_functions();
const std::vector<Function>& glsl_functions();

/// Whether GLSL promises anything of a division by it.
inline bool is_glsl_divisor(double value) {
    return std::abs(value) >= 0x1p-126 && std::abs(value) <= 0x1p126;
}

/// The gap from |value| up to the next float, as if the exponent had no upper end.
inline double gap_above(double value, const FloatFormat& format) {
    return binade(std::max(std::abs(value), format.min_normal)) * power_of_two(1 - format.bits);
}

/// The same, but at a power of two the gap down to the next float.
inline double gap_below(double value, const FloatFormat& format) {
    return gap_above(value * (1 - 0x1p-53), format);
}

}  // namespace assay::driver::math
