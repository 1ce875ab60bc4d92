#include "assay/reference/elementwise/power.hpp"

namespace assay::reference {
namespace {

/// exp(y log x) in base e or 2, for a positive x.
Bounded through_logarithm(const Arithmetic& ar, double x, double y) {
    const Bounded natural = ar.apply(Math::exp, ar.mul(y, ar.apply(Math::log, x)));
    const Bounded t = ar.mul(y, ar.allow(Math::log, std::log2(x), x));
    if (t.is_anything()) {
        return Bounded::anything(natural.value);
    }
    const Bounded binary(std::exp2(t.value), std::exp2(t.low), std::exp2(t.high));
    return either(natural, ar.allow(Math::exp, binary, t.magnitude()));
}

Bounded exact_operands(const Arithmetic& ar, double x, double y) {
    const double value = std::pow(x, y);
    const Bounded direct = ar.allow(Math::pow, value, 0);
    // A profile that holds log only to an absolute error is one whose pow inherits from exp and log.
    const bool inherits = ar.profile().accuracy(Math::log).absolute > 0;
    if (!inherits || x == 0 || !std::isfinite(x) || !std::isfinite(y) || direct.is_nan()) {
        return direct;
    }
    const Bounded size = through_logarithm(ar, std::abs(x), y);
    return either(direct, std::signbit(value) ? -size : size);
}

}  // namespace

Bounded power(const Arithmetic& ar, const Bounded& x, const Bounded& y) {
    Bounded result = exact_operands(ar, x.value, y.value);
    if (x.is_anything() || y.is_anything()) {
        return Bounded::anything(result.value);
    }
    // A flushed operand may be either zero.
    const auto versions = [](const Bounded& operand) {
        return operand.low < operand.high ? std::vector{operand.value, 0.0, -0.0}
                                          : std::vector{operand.value};
    };
    if (x.low < x.high || y.low < y.high) {
        for (const double base : versions(x)) {
            for (const double exponent : versions(y)) {
                result = either(result, exact_operands(ar, base, exponent));
            }
        }
    }
    return result;
}

}  // namespace assay::reference
