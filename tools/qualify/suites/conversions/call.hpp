// One use of a conversion or an integer function in a kernel, and the results that it may have.
#pragma once

#include <array>
#include <compare>
#include <functional>

#include "assay/tools/qualify/session/wanted.hpp"

namespace assay::driver::conversions {

inline constexpr std::array integer_types{s32, u32, s16, u16, s8, u8};

inline bool is_signed_integer(DataType type) {
    return !is_float(type) && info(type).lowest < 0;
}

// Of integer types.

inline int bit_count(DataType type) {
    return info(type).bits;
}
inline int64_t least(DataType type) {
    return static_cast<int64_t>(info(type).lowest);
}
inline int64_t greatest(DataType type) {
    return static_cast<int64_t>(info(type).highest);
}
/// The value of the type that has the same low bits.
inline int64_t wrapped(int64_t value, DataType type) {
    const uint64_t above_least = static_cast<uint64_t>(value) - static_cast<uint64_t>(least(type));
    return least(type) + static_cast<int64_t>(above_least % (uint64_t{1} << bit_count(type)));
}

/// Where the inputs of an operand gather, besides the special values of its type.
enum class Spread {
    /// Around integers and the ends of the types.
    usual,
    /// Floats around halves and the ties between them.
    halves,
    /// Floats around [-1, 1].
    unit,
    /// Integers that count bits.
    count,
};

struct Operand {
    DataType type;
    Spread spread = Spread::usual;
    /// A scalar beside vectors.
    bool is_shared = false;

    auto operator<=>(const Operand&) const = default;
};

/// The values of the operands a, b, c and d. A double holds each of them exactly.
using Values = std::array<double, 4>;

/// Where the fraction of a half that is NaN lies in its double.
inline constexpr int half_payload_shift = 42;

/// Both ends are included, and -0 lies below +0. NaN at both ends stands for every NaN.
struct Span {
    double low;
    double high;

    Span(double value) : Span(value, value) {}
    Span(double from, double to) : low(from), high(to) {}
};

/// Empty where the specification leaves the result open. No kernel is given such inputs.
using Allowed = std::vector<Span>;
using Definition = std::function<Allowed(const Values&)>;

/// Results that the text forbids and the Khronos suite accepts. They are a caution, and no failure.
struct Leniency {
    /// None where it is not set.
    Definition accepted;
    /// What the suite does.
    std::string text;
};

/// How OpenCL code gets at its data.
enum class Access {
    values,
    /// `a` is a pointer, and the code loads vector `i`.
    loads,
    /// The code is statements that store vector `i` through the pointer `r`.
    stores,
};

struct Call {
    /// An expression of a, b, c and d.
    std::string code;
    /// It works on vectors of this many elements, each on its own. In GLSL, elements narrower than 32 bits
    /// stand for the one uint that they fill.
    size_t width;
    std::vector<Operand> operands;
    DataType result;
    Definition allowed;
    /// GLSL: a statement before the expression, which may set `x` and `y` of the result's type.
    std::string before = {};
    Access access = Access::values;
    Leniency leniency = {};
};

}  // namespace assay::driver::conversions
