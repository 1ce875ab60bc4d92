// The sources are in KhronosGroup/OpenCL-CTS, test_conformance/math_brute_force.
#include "assay/tools/qualify/suites/math/khronos.hpp"

namespace assay::driver::math {
namespace {

/// mad_float.cpp looks at no result, and function_list.cpp gives the embedded profile no limit for the other
/// two.
bool has_no_limit(const Rules& rules) {
    return rules.function.has(may_round_twice) ||
           (rules.is_embedded && rules.function.has(needs_rounding_option));
}

/// ternary_half.cpp, whatever the device claims.
bool is_passed_over(const Rules& rules, const Arguments& at, double truth) {
    return is_narrow(rules.element) && rules.function.arity() == 3 &&
           !std::isfinite(at[0] + at[1] + at[2] + f16_format.nearest(truth));
}

/// main.cpp finds out how an embedded device rounds by trying it, and does not ask.
bool may_truncate(const Rules& rules) {
    return rules.is_embedded && is_wide_float(rules.element) && rules.ulps == correctly_rounded;
}

/// binary_operator_float.cpp takes the smaller of the errors from the true and from the rounded result.
bool is_measured_twice(const Rules& rules) {
    return is_wide_float(rules.element) && rules.function.name == "divide";
}

void include(Target& target, double low, double high) {
    target.low = std::min(target.low, low);
    target.high = std::max(target.high, high);
}

}  // namespace

Target opencl_cts_target(const Rules& rules, const Arguments& at, const Target& by_text) {
    const double truth = by_text.truth;
    const FloatFormat& format = rules.format();
    if (rules.function.has(may_round_twice) || is_passed_over(rules, at, truth)) {
        return {truth};
    }
    // edge_cases.cpp compares bits where OpenCL C itself lists a zero, and nothing else does.
    const bool is_exact = rules.function.has(lists_its_zeros) && at[0] < 0 && truth == 0;
    if (std::isnan(by_text.limit) || std::isnan(truth) || is_exact) {
        return by_text;
    }
    if (has_no_limit(rules)) {
        return {truth, infinity, -infinity, infinity};
    }
    if (std::isinf(truth)) {
        return by_text;
    }
    Target target = by_text;
    const auto include_error_around = [&](double centre) {
        // Ulp_Error gives a float, whose rounding can hide this much.
        const Target near = within(rules, centre, rules.ulps * (1 + 0x1p-25), gap_below(centre, format));
        include(target, near.low, near.high);
    };
    if (rules.ulps != correctly_rounded) {
        include_error_around(truth);
    }
    if (is_measured_twice(rules) && std::isfinite(format.nearest(truth))) {
        include_error_around(format.nearest(truth));
    }
    if (may_truncate(rules)) {
        for (const double rounded :
             {format.nearest(truth), std::copysign(format.down(std::abs(truth)), truth)}) {
            include(target, rounded, rounded);
        }
    }
    // A difference does not tell the zeros apart. For halves it is taken from the unrounded result.
    target.or_zero = target.or_zero || (is_narrow(rules.element) ? truth == 0 : target.reaches_zero());
    return target;
}

std::string opencl_cts_leniency(const Rules& rules, bool at_special_value) {
    if (has_no_limit(rules)) {
        return "the OpenCL CTS holds this function to no limit";
    }
    if (at_special_value) {
        return "the OpenCL CTS allows the usual error at special values, and either zero" +
               std::string(is_narrow(rules.element) && rules.function.arity() == 3
                               ? ", and does not judge a half fma with an infinity or NaN"
                               : "");
    }
    if (is_measured_twice(rules)) {
        return "the OpenCL CTS also accepts that error from the rounded quotient";
    }
    if (may_truncate(rules)) {
        return "the OpenCL CTS lets an embedded device round to nearest or toward zero, whatever it claims";
    }
    return rules.ulps == correctly_rounded
               ? "the OpenCL CTS accepts either zero, and does not judge a half fma that overflows"
               : "the OpenCL CTS rounds an error to a float before it compares it with the limit";
}

}  // namespace assay::driver::math
