// Bounds for formulas that may be evaluated in more than one way.
#pragma once

#include "assay/framework/spec/arithmetic.hpp"

namespace assay::reference {

/// x y z, with any two of them multiplied first.
inline Bounded product(const Arithmetic& ar, const Bounded& x, const Bounded& y, const Bounded& z) {
    return either(ar.mul(ar.mul(x, y), z), either(ar.mul(ar.mul(x, z), y), ar.mul(x, ar.mul(y, z))));
}

/// x + y + z, with any two of them added first.
inline Bounded total(const Arithmetic& ar, const Bounded& x, const Bounded& y, const Bounded& z) {
    return either(ar.add(ar.add(x, y), z), either(ar.add(ar.add(x, z), y), ar.add(x, ar.add(y, z))));
}

/// Admits the `naive` form only where it stays finite. Where it overflows, an implementation must do better.
inline Bounded or_where_finite(const Bounded& stable, const Bounded& naive) {
    return !naive.is_nan() && naive.magnitude() < infinity ? either(stable, naive) : stable;
}

/// r = 1 / sqrt(w), by rsqrt or by a division. Dividing something else by the root may cost twice as much
/// relative to its quotient, so the error is allowed again. The last rounding is for gamma (x r - mean r).
inline Bounded reciprocal_root(const Arithmetic& ar, const Bounded& w) {
    const Bounded by_division = ar.allow(Math::div, ar.div(1.0, ar.apply(Math::sqrt, w)), 0);
    const Bounded r = either(ar.apply(Math::rsqrt, w), by_division);
    return r.widened(ar.roundoff() * r.magnitude());
}

}  // namespace assay::reference
