#include "assay/tools/qualify/suites/math/rules.hpp"

#include <fmt/core.h>

namespace assay::driver::math {
namespace {

Claims claims_of(const Session& session, DataType element) {
    // "OpenCL 3.0 ..."
    const std::string version = session.property("CL_DEVICE_VERSION");
    const size_t digit = version.find_first_of("0123456789");
    const char* config = is_narrow(element) ? "CL_DEVICE_HALF_FP_CONFIG" : "CL_DEVICE_SINGLE_FP_CONFIG";
    return {.is_embedded = session.property("CL_DEVICE_PROFILE") == "EMBEDDED_PROFILE",
            .major_version = digit == std::string::npos ? 1 : version[digit] - '0',
            .fp_config = session.property(config).empty() ? 0 : session.number(config)};
}

}  // namespace

std::string Rules::limit_text() const {
    if (function.formula.ulps != nullptr) {
        return std::string(function.formula.text);
    }
    if (ulps == correctly_rounded) {
        return function.has(may_round_twice) ? "correctly rounded, once or twice" : "correctly rounded";
    }
    return std::isnan(ulps) ? "" : fmt::format("{} ULP", ulps);
}

std::string Rules::text() const {
    const std::string limit = limit_text();
    if (limit.empty()) {
        return fmt::format("{}: {} must give a result, however inexact", source, function.expression);
    }
    constexpr std::array roundings{"", "; operations round toward zero", "; operations may round either way"};
    return fmt::format("{}: the limit of {} is: {}{}; subnormals {}{}", source, function.expression, limit,
                       roundings[static_cast<size_t>(rounding)],
                       may_flush ? "may be flushed" : "are kept, since the device claims CL_FP_DENORM",
                       language == Language::glsl ? "" : "; special values must be exact (7.5)");
}

Rules opencl_rules(const Function& function, DataType element, const Claims& claims) {
    const Limits& limits = function.limits;
    const bool is_half = is_narrow(element);
    const double ulps = is_half ? (claims.is_embedded ? limits.half_embedded : limits.half)
                                : (claims.is_embedded ? limits.embedded : limits.full);
    // Half operations may be done in single precision, whose rounding can differ.
    const Rounding otherwise = is_half ? Rounding::open : Rounding::toward_zero;
    const bool is_nearest = (claims.fp_config & fp_round_to_nearest) != 0;
    return {.function = function,
            .language = Language::opencl_c,
            .element = element,
            .ulps = function.has(promised_since_3) && claims.major_version < 3 ? unpromised : ulps,
            .rounding = is_nearest                            ? Rounding::nearest
                        : function.has(needs_rounding_option) ? Rounding::open
                                                              : otherwise,
            .may_flush = (claims.fp_config & fp_denorm) == 0 || function.has(may_always_flush),
            .has_non_finite = (claims.fp_config & fp_inf_nan) != 0,
            .any_zero_will_do =
                function.has(any_zero_will_do) || (claims.is_embedded && ulps == correctly_rounded),
            .is_embedded = claims.is_embedded,
            .source = fmt::format("OpenCL C 3.0, 7.4, {} precision in the {} profile{}",
                                  is_half ? "half" : "single", claims.is_embedded ? "embedded" : "full",
                                  function.has(needs_rounding_option)
                                      ? ", with clBuildProgram's -cl-fp32-correctly-rounded-divide-sqrt"
                                      : "")};
}

Rules glsl_rules(const Function& function) {
    return {.function = function,
            .language = Language::glsl,
            .element = f32,
            .ulps = function.limits.full,
            .rounding = Rounding::open,
            .may_flush = true,
            .has_non_finite = true,
            .any_zero_will_do = true,
            .source = "GLSL ES 3.20, 4.7.1, highp"};
}

Rules rules_for(const Function& function, const Session& session) {
    if (session.language() == Language::glsl) {
        return glsl_rules(function);
    }
    const DataType element = session.row()["type"].type();
    if (is_narrow(element) && !session.has_extension("cl_khr_fp16")) {
        session.skip("the device does not list cl_khr_fp16");
    }
    const Claims claims = claims_of(session, element);
    if (function.has(needs_rounding_option) && (claims.fp_config & fp_correctly_rounded_divide_sqrt) == 0) {
        session.skip("the device does not claim CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT");
    }
    return opencl_rules(function, element, claims);
}

}  // namespace assay::driver::math
