// dEQP computes an interval for each step of a function's equation, and rounds its ends outwards. The sources
// are in KhronosGroup/VK-GL-CTS: glsBuiltinPrecisionTests.cpp and tcuFloatFormat.cpp.
#include <map>
#include <numbers>

#include "assay/tools/qualify/suites/math/khronos.hpp"
#include "assay/tools/qualify/suites/math/references.hpp"

namespace assay::driver::math {
namespace {

/// Of floats. Once a NaN may appear, dEQP accepts anything, which ends of NaN stand for.
struct Interval {
    double low;
    double high;

    Interval(double exact) : Interval(exact, exact) {}
    /// Rounds outwards, and takes in the zero that a subnormal end may become.
    Interval(double from, double to) : low(f32_format.down(from)), high(f32_format.up(to)) {
        low = f32_format.is_subnormal(low) ? std::min(low, 0.0) : low;
        high = f32_format.is_subnormal(high) ? std::max(high, 0.0) : high;
    }

    bool is_anything() const { return std::isnan(low) || std::isnan(high); }
    bool has_zero() const { return low <= 0 && high >= 0; }
};

using In = const Interval&;

Interval either(In one, In other) {
    if (one.is_anything() || other.is_anything()) {
        return not_a_number;
    }
    return {std::min(one.low, other.low), std::max(one.high, other.high)};
}

/// Of a function that only rises or only falls with each argument.
template <class AtPoint>
Interval over(In x, In y, const AtPoint& at) {
    if (x.is_anything() || y.is_anything()) {
        return not_a_number;
    }
    return either(either(at(x.low, y.low), at(x.low, y.high)), either(at(x.high, y.low), at(x.high, y.high)));
}

template <class AtPoint>
Interval over(In x, const AtPoint& at) {
    return over(x, x, [&](double end, double) { return at(end); });
}

Interval around(double truth, double error) {
    return {truth - error, truth + error};
}

Interval within_ulps(double truth, double ulps) {
    return std::isinf(truth) ? truth : around(truth, ulps * gap_below(truth, f32_format));
}

Interval operator+(In x, In y) {
    return over(x, y, reference::add);
}

Interval operator-(In x, In y) {
    return over(x, y, reference::subtract);
}

Interval operator*(In x, In y) {
    return over(x, y, reference::multiply);
}

Interval operator/(In x, In y) {
    if (y.has_zero()) {
        return not_a_number;
    }
    return over(x, y, [](double top, double bottom) {
        return is_glsl_divisor(bottom) ? within_ulps(top / bottom, 2.5) : not_a_number;
    });
}

template <double (*function)(double)>
Interval exponential(In x) {
    return over(x, [](double end) {
        const Interval near = within_ulps(function(end), 3 + 2 * std::abs(end));
        return Interval(std::max(near.low, 0.0), near.high);
    });
}

template <double (*function)(double)>
Interval logarithm(In x) {
    return over(x, [](double end) {
        if (end <= 0) {
            return Interval(not_a_number);
        }
        return end >= 0.5 && end <= 2 ? around(function(end), 0x1p-21) : within_ulps(function(end), 3);
    });
}

Interval inverse_root(In x) {
    return over(x, [](double end) { return end > 0 ? within_ulps(reference::rsqrt(end), 2) : not_a_number; });
}

Interval length(In x, In y) {
    return 1 / inverse_root(x * x + y * y);
}

/// Where both are subnormal, either may be taken for the smaller.
template <double (*choice)(double, double)>
Interval chosen(In x, In y) {
    return over(x, y, [](double one, double other) {
        return std::max(std::abs(one), std::abs(other)) < f32_format.min_normal ? either(one, other)
                                                                                : choice(one, other);
    });
}

Interval clamp(In x, In low, In high) {
    return low.high > high.low ? not_a_number : chosen<::fmin>(chosen<::fmax>(x, low), high);
}

Interval smoothstep(In low, In high, In x) {
    const Interval share = clamp((x - low) / (high - low), 0, 1);
    return share * share * (3 - 2 * share);
}

constexpr double pi = std::numbers::pi_v<float>;

/// By name. The other functions that GLSL holds to a limit are single steps without an error.
const std::map<std::string_view, Interval (*)(In, In, In)> equations{
    {"multiply_add", [](In x, In y, In z) { return x * y + z; }},
    {"divide", [](In x, In y, In) { return x / y; }},
    {"reciprocal", [](In x, In, In) { return 1 / x; }},
    {"exp", [](In x, In, In) { return exponential<reference::exp>(x); }},
    {"exp2", [](In x, In, In) { return exponential<reference::exp2>(x); }},
    {"log", [](In x, In, In) { return logarithm<::log>(x); }},
    {"log2", [](In x, In, In) { return logarithm<::log2>(x); }},
    {"inversesqrt", [](In x, In, In) { return inverse_root(x); }},
    {"sqrt", [](In x, In, In) { return 1 / inverse_root(x); }},
    {"pow", [](In x, In y, In) { return exponential<reference::exp2>(y * logarithm<::log2>(x)); }},
    {"min", [](In x, In y, In) { return chosen<::fmin>(x, y); }},
    {"max", [](In x, In y, In) { return chosen<::fmax>(x, y); }},
    {"clamp", clamp},
    {"radians", [](In x, In, In) { return Interval(pi) / 180 * x; }},
    {"degrees", [](In x, In, In) { return 180 / Interval(pi) * x; }},
    {"fract", [](In x, In, In) { return x - over(x, ::floor); }},
    {"mod", [](In x, In y, In) { return x - y * over(x / y, ::floor); }},
    {"mix", [](In x, In y, In z) { return either(x * (1 - z) + y * z, x + (y - x) * z); }},
    {"smoothstep", smoothstep},
    {"dot", [](In x, In y, In z) { return x * y + y * z; }},
    {"length", [](In x, In y, In) { return length(x, y); }},
    {"normalize", [](In x, In y, In) { return x / length(x, y); }},
};

bool is_logarithm(const Function& function) {
    return function.name == "log" || function.name == "log2";
}

Interval interval_of(const Function& function, const Arguments& at) {
    const auto equation = equations.find(function.name);
    if (equation == equations.end()) {
        return over(at[0], at[1], [&](double x, double y) { return function.reference({x, y, 1}); });
    }
    const Interval expected = equation->second(at[0], at[1], at[2]);
    if (!is_logarithm(function)) {
        return expected;
    }
    // A fourth ULP passes with a warning. That range is not rounded outwards.
    const double truth = function.reference(at);
    const double error = 4 * gap_below(truth, f32_format);
    return either(expected, {f32_format.up(truth - error), f32_format.down(truth + error)});
}

}  // namespace

Target deqp_target(const Function& function, const Arguments& at) {
    const double truth = function.reference(at);
    const Interval interval = interval_of(function, at);
    if (interval.is_anything()) {
        return {truth};
    }
    Target target{truth, infinity, interval.low, interval.high};
    target.or_zero = target.reaches_zero();
    return target;
}

std::string deqp_leniency(const Function& function) {
    return std::string("dEQP rounds the ends of each step's allowed interval outwards") +
           (is_logarithm(function) ? ", and lets a logarithm be 4 ULP off with a warning" : "");
}

}  // namespace assay::driver::math
