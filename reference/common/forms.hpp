// Bounds for formulas that may be evaluated in more than one way.
#pragma once

#include "assay/framework/operator/arithmetic.hpp"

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

}  // namespace assay::reference
