// The three tables of OpenCL C 3.0, 7.4: single precision, the embedded profile, and half precision.
#include "assay/tools/qualify/suites/math/function.hpp"
#include "assay/tools/qualify/suites/math/references.hpp"

namespace assay::driver::math {

const std::vector<Function>& opencl_functions() {
    using enum Prescribed;
    constexpr Limits rounded{correctly_rounded, correctly_rounded, correctly_rounded, correctly_rounded};
    constexpr Limits rounded_floats{correctly_rounded, correctly_rounded};
    constexpr Limits ten_bits{8192, 8192};
    constexpr Span positive{0, 16};
    constexpr Span unit{-1, 1};
    constexpr Span exponents{-30, 30};
    constexpr Span integers{-300, 300};
    constexpr unsigned above = rounds_down_to_powers;
    // Earlier revisions demanded more of half division, square roots and tan. A device does not tell which
    // revision it follows, so these have the later, wider limits.
    constexpr Limits division{2.5, 3, 1, 1};
    constexpr Limits square_root{3, 4, 1.5, 1.5};

    static const std::vector<Function> all{
        {"add", "x + y", reference::add, rounded},
        {"subtract", "x - y", reference::subtract, rounded},
        {"multiply", "x * y", reference::multiply, rounded},
        {"divide", "x / y", reference::divide, division, {}, 0, nowhere},
        {"reciprocal", "(T)(1) / x", reference::reciprocal, division, {}, 0, nowhere},
        {"fma", "fma(x, y, z)", reference::multiply_add, rounded},
        {"mad",
         "mad(x, y, z)",
         reference::multiply_add,
         {correctly_rounded},
         {},
         may_round_twice | promised_since_3},
        {"sqrt", "sqrt(x)", ::sqrt, square_root, positive},
        {"rsqrt", "rsqrt(x)", reference::rsqrt, {2, 4, 1, 1}, positive, 0, nowhere_and_open_at_minus_zero},
        {"cbrt", "cbrt(x)", ::cbrt, {2, 4, 2, 2}},
        {"hypot", "hypot(x, y)", ::hypot, {4, 4, 2, 3}, {}, above, beside_a_zero},
        {"rounded_divide", "x / y", reference::divide, rounded_floats, {}, needs_rounding_option},
        {"rounded_sqrt", "sqrt(x)", ::sqrt, rounded_floats, positive, needs_rounding_option},

        {"exp", "exp(x)", reference::exp, {3, 4, 2, 3}, exponents, above | monotonic},
        {"exp2", "exp2(x)", reference::exp2, {3, 4, 2, 3}, exponents, above | monotonic},
        {"exp10",
         "exp10(x)",
         reference::exp10,
         {3, 4, 2, 3},
         {},
         above | monotonic | lists_its_zeros,
         at_infinities},
        {"expm1", "expm1(x)", ::expm1, {3, 4, 2, 3}, {}, above | monotonic},
        {"log", "log(x)", ::log, {3, 4, 2, 3}, positive},
        {"log2", "log2(x)", ::log2, {3, 4, 2, 3}, positive},
        {"log10", "log10(x)", ::log10, {3, 4, 2, 3}, positive},
        {"log1p", "log1p(x)", ::log1p, {2, 4, 2, 3}, {-1, 8}, above},
        {"pow", "pow(x, y)", ::pow, {16, 16, 4, 5}, {-2, 16}, above, as_for_pow},

        {"sin", "sin(x)", ::sin, {4, 4, 2, 2}},
        {"cos", "cos(x)", ::cos, {4, 4, 2, 2}},
        {"tan", "tan(x)", ::tan, {5, 5, 2.5, 3}, {}, above},
        {"asin", "asin(x)", ::asin, {4, 4, 2, 3}, unit, above},
        {"acos", "acos(x)", ::acos, {4, 4, 2, 3}, unit},
        {"atan", "atan(x)", ::atan, {5, 5, 2, 3}},
        {"atan2", "atan2(x, y)", ::atan2, {6, 6, 2, 3}},
        {"sinh", "sinh(x)", ::sinh, {4, 4, 2, 3}, {}, above},
        {"cosh", "cosh(x)", ::cosh, {4, 4, 2, 3}, {}, above | monotonic},
        {"tanh", "tanh(x)", ::tanh, {5, 5, 2, 3}},
        {"asinh", "asinh(x)", ::asinh, {4, 4, 2, 3}},
        {"acosh", "acosh(x)", ::acosh, {4, 4, 2, 3}, {1, 16}},
        {"atanh", "atanh(x)", ::atanh, {5, 5, 2, 3}, unit, above},
        {"erf", "erf(x)", ::erf, {16, 16, 4, 4}, {-5, 5}},
        {"erfc", "erfc(x)", ::erfc, {16, 16, 4, 4}, {-5, 11}, above | monotonic, at_infinities},

        {"fabs", "fabs(x)", ::fabs, rounded},
        {"floor", "floor(x)", ::floor, rounded, integers},
        {"ceil", "ceil(x)", ::ceil, rounded, integers, lists_its_zeros},
        {"trunc", "trunc(x)", ::trunc, rounded, integers, lists_its_zeros},
        {"rint", "rint(x)", ::rint, rounded, integers, lists_its_zeros},
        {"round", "round(x)", ::round, rounded, integers, lists_its_zeros},
        {"fmod", "fmod(x, y)", ::fmod, rounded, integers},
        {"fmin", "fmin(x, y)", ::fmin, rounded, {}, any_zero_will_do},
        {"fmax", "fmax(x, y)", ::fmax, rounded, {}, any_zero_will_do},

        {"half_exp", "half_exp(x)", reference::exp, ten_bits, exponents,
         above | monotonic | may_always_flush},
        {"half_log", "half_log(x)", ::log, ten_bits, positive, may_always_flush},
        {"native_exp", "native_exp(x)", reference::exp, {}, exponents, above | monotonic | may_always_flush},
        {"native_log", "native_log(x)", ::log, {}, positive, may_always_flush},
        {"native_rsqrt", "native_rsqrt(x)", reference::rsqrt, {}, positive, may_always_flush},
    };
    return all;
}

}  // namespace assay::driver::math
