#include "assay/reference/common/activation_functions.hpp"

#include <numbers>

#include "assay/reference/common/forms.hpp"

namespace assay::reference {
namespace {

using In = ActivationFunction::Operands;

/// The exact values of a function that never falls.
Bounded rising(const Bounded& x, double (*function)(double)) {
    return {function(x.value), function(x.low), function(x.high)};
}

/// left(x) where x < 0, and x elsewhere.
template <class Left>
Bounded left_of_zero(const Bounded& x, const Left& left) {
    if (x.low >= 0) {
        return x;
    }
    const Bounded below = left(Arithmetic::clamp(x, -infinity, 0.0));
    const Bounded above = Arithmetic::clamp(x, 0.0, infinity);
    if (x.value >= 0) {
        return either(above, below);
    }
    return x.high > 0 ? either(below, above) : below;
}

// (1 + s) / 2 for s in [-1, 1]. Multiplied out, as x/2 + s x/2, it rounds one more term of at most 1/2.
Bounded halfway_to_one(const Arithmetic& ar, const Bounded& s) {
    return ar.round(ar.mul(0.5, ar.add(1.0, s)), 1, 0.5);
}

// x times a gate in [0, 1]. The gate's own factors may be applied one by one: that is one more rounding, the
// last step may be a division, and x / 6 may underflow before it is multiplied by 3.
Bounded gated(const In& in, const Bounded& gate) {
    if (std::isinf(in.x.value) && gate.value == 0) {
        // The formula gives NaN, and its limit is 0.
        return Bounded::anything(0);
    }
    const Bounded result = in.ar.mul(in.x, gate.widened(in.ar.roundoff() * gate.magnitude()));
    return in.ar.allow(Math::div, result, 0).widened(3 * in.ar.underflow());
}

// 1 / (1 + exp(-t)), exp(t) / (1 + exp(t)) or (1 + tanh(t / 2)) / 2. On each side of zero one of the first
// two cannot overflow. The third also holds the 0 that the first gives when its exponential does.
Bounded logistic(const Arithmetic& ar, const Bounded& t) {
    const Bounded direct = ar.div(1.0, ar.add(1.0, ar.apply(Math::exp, -t)));
    const Bounded power = ar.apply(Math::exp, t);
    const Bounded mirrored = ar.div(power, ar.add(1.0, power));
    return either(t.value < 0 ? or_where_finite(mirrored, direct) : or_where_finite(direct, mirrored),
                  halfway_to_one(ar, ar.apply(Math::tanh, ar.mul(0.5, t))));
}

// max(x, 0) + log1p(exp(-|x|)), or as it is defined, with log or log1p.
Bounded soft_relu(const In& in) {
    const Arithmetic& ar = in.ar;
    const auto log_of_one_plus = [&](const Bounded& y) {
        return either(ar.apply(Math::log1p, y), ar.apply(Math::log, ar.add(1.0, y)));
    };
    const Bounded stable = ar.add(Arithmetic::clamp(in.x, 0.0, infinity),
                                  log_of_one_plus(ar.apply(Math::exp, -Arithmetic::abs(in.x))));
    return or_where_finite(stable, log_of_one_plus(ar.apply(Math::exp, in.x)));
}

// a expm1(x), a (exp x - 1) or a exp x - a.
Bounded elu(const In& in) {
    return left_of_zero(in.x, [&ar = in.ar, &a = in.a](const Bounded& x) {
        const Bounded power = ar.apply(Math::exp, x);
        return either(ar.mul(a, either(ar.apply(Math::expm1, x), ar.sub(power, 1.0))),
                      ar.sub(ar.mul(a, power), a));
    });
}

Bounded leaky_relu(const In& in) {
    return left_of_zero(in.x, [&](const Bounded& x) { return in.ar.mul(in.a, x); });
}

// The gate is clamp(x + 3, 0, 6) / 6, or as it is defined.
Bounded hard_swish(const In& in) {
    const Arithmetic& ar = in.ar;
    return gated(in, either(ar.div(Arithmetic::clamp(ar.add(in.x, 3.0), 0.0, 6.0), 6.0),
                            Arithmetic::clamp(ar.add(ar.div(in.x, 6.0), 0.5), 0.0, 1.0)));
}

// The gate is erfc(-z) / 2, where erfc is as accurate as erf, or (1 + erf z) / 2.
Bounded gelu(const In& in) {
    const Arithmetic& ar = in.ar;
    const Bounded z = ar.div(in.x, ar.round(std::numbers::sqrt2));
    const Bounded twice = ar.allow(Math::erf, rising(z, [](double at) { return std::erfc(-at); }), 0);
    return gated(in, either(ar.mul(0.5, twice), halfway_to_one(ar, ar.apply(Math::erf, z))));
}

// (1 + tanh u) / 2 = logistic(2 u). The terms of u have one sign, so in any order it takes seven roundings:
// two constants, four products and a sum. Beyond 30 the gate is 0 or 1 even in double, so x^3 need not be
// formed, and its overflow is no excuse.
Bounded gelu_tanh(const In& in) {
    const Bounded twice_u = rising(Arithmetic::clamp(in.x, -30.0, 30.0), [](double x) {
        return 2 * std::numbers::sqrt2 * std::numbers::inv_sqrtpi * (x + 0.044715 * x * x * x);
    });
    return gated(in, logistic(in.ar, in.ar.round(twice_u, 7, twice_u.magnitude())));
}

}  // namespace

const std::vector<ActivationFunction>& activation_functions() {
    static const std::vector<ActivationFunction> all{
        {"none", [](const In& in) { return in.x; }, 0, true},
        {"identity", [](const In& in) { return in.x; }, 0, true},
        {"relu", [](const In& in) { return Arithmetic::clamp(in.x, 0.0, infinity); }, 0, true},
        {"bounded_relu", [](const In& in) { return Arithmetic::clamp(in.x, 0.0, in.a); }, 1, true},
        {"lu_bounded_relu", [](const In& in) { return Arithmetic::clamp(in.x, in.b, in.a); }, 2, true},
        {"leaky_relu", leaky_relu, 1},
        {"soft_relu", soft_relu},
        {"elu", elu, 1},
        {"logistic", [](const In& in) { return logistic(in.ar, in.x); }},
        {"tanh", [](const In& in) { return in.ar.mul(in.a, in.ar.apply(Math::tanh, in.ar.mul(in.b, in.x))); },
         2},
        {"hard_swish", hard_swish},
        {"swish", [](const In& in) { return gated(in, logistic(in.ar, in.ar.mul(in.a, in.x))); }, 1},
        {"gelu", gelu},
        {"gelu_tanh", gelu_tanh},
        {"abs", [](const In& in) { return Arithmetic::abs(in.x); }},
        {"square", [](const In& in) { return in.ar.mul(in.x, in.x); }},
        {"sqrt", [](const In& in) { return in.ar.apply(Math::sqrt, in.x); }},
        {"linear", [](const In& in) { return in.ar.add(in.ar.mul(in.a, in.x), in.b); }, 2},
    };
    return all;
}

}  // namespace assay::reference
