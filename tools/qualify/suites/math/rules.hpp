// What a specification demands of one function on one device.
#pragma once

#include "assay/tools/qualify/session/session.hpp"
#include "assay/tools/qualify/suites/math/function.hpp"

namespace assay::driver::math {

/// The bits of cl_device_fp_config that matter here.
enum FpConfig : uint64_t {
    fp_denorm = 1 << 0,
    fp_inf_nan = 1 << 1,
    fp_round_to_nearest = 1 << 2,
    fp_correctly_rounded_divide_sqrt = 1 << 7,
};

/// What an OpenCL device says of itself.
struct Claims {
    bool is_embedded = false;
    int major_version = 3;
    /// For the type in question.
    uint64_t fp_config = fp_denorm | fp_inf_nan | fp_round_to_nearest;
};

enum class Rounding { nearest, toward_zero, open };

struct Rules {
    const Function& function;
    Language language;
    DataType element;
    /// Unless the function has a formula.
    double ulps;
    Rounding rounding;
    bool may_flush;
    bool has_non_finite;
    bool any_zero_will_do;
    bool is_embedded = false;
    /// The document, its section and its table.
    std::string source;

    const FloatFormat& format() const { return format_of(element); }

    /// In ULP, or `unpromised`.
    double limit(const Arguments& at, double truth) const {
        return function.formula.ulps != nullptr ? function.formula.ulps(at, truth) : ulps;
    }

    /// At a power of two, OpenCL's is the gap below. GLSL does not say.
    double ulp(double truth) const {
        const bool is_below = language == Language::opencl_c && !function.has(rounds_down_to_powers);
        return is_below ? gap_below(truth, format()) : gap_above(truth, format());
    }

    /// "3 ULP". Empty if nothing is promised.
    std::string limit_text() const;
    /// For Probe::rule.
    std::string text() const;
};

Rules opencl_rules(const Function& function, DataType element, const Claims& claims);
Rules glsl_rules(const Function& function);

/// For the case's row. Skips the case if the device does not offer the function in that type.
Rules rules_for(const Function& function, const Session& session);

}  // namespace assay::driver::math
