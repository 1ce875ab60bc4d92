#pragma once

#include "assay/framework/numeric/bounded.hpp"

namespace assay {

/// A stated tolerance, on stored values. An element passes if it meets any of the three limits; there is no
/// hidden floor. NaN matches only NaN, and an infinity only itself.
struct Tolerance {
    double absolute = 0;
    /// As a share of the expected value.
    double relative = 0;
    /// In gaps between the type's values at the expected value; in steps for an integer type.
    double ulps = 0;
    /// The share of elements that may miss.
    double misses = 0;

    /// How far from `expected` a value of this type may be.
    double allowed(double expected, DataType type) const {
        if (!std::isfinite(expected)) {
            return 0;
        }
        const double gap = is_float(type) ? format_of(type).ulp(expected) : 1;
        return std::max({absolute, relative * std::abs(expected), ulps * gap});
    }

    static Tolerance abs(double limit) { return {.absolute = limit}; }
    static Tolerance rel(double share) { return {.relative = share}; }
    static Tolerance ulp(double count) { return {.ulps = count}; }
    Tolerance with_misses(double share) const { return {absolute, relative, ulps, share}; }

    /// Either-of.
    Tolerance operator|(const Tolerance& other) const {
        return {std::max(absolute, other.absolute), std::max(relative, other.relative),
                std::max(ulps, other.ulps), std::max(misses, other.misses)};
    }
};

}  // namespace assay
