// The results that are allowed under one reading of a function's arguments.
#pragma once

#include "assay/tools/qualify/suites/math/rules.hpp"

namespace assay::driver::math {

/// In ULP of a float: 32 of a double's, for the reference's own error.
inline constexpr double slack = 0x1p-24;

struct Target {
    double truth;
    /// Anything is allowed if this is `unpromised`.
    double limit = unpromised;
    /// Floats, with -0 below +0. NaN if only NaN will do.
    double low = not_a_number;
    double high = not_a_number;
    bool or_zero = false;
    bool is_prescribed = false;

    bool holds(double got) const {
        if (std::isnan(limit) || (got == 0 && or_zero)) {
            return true;
        }
        if (std::isnan(low)) {
            return std::isnan(got);
        }
        return got >= low && got <= high &&
               (got != 0 || (std::signbit(got) ? std::signbit(low) : !std::signbit(high)));
    }
    bool covers(const Target& other) const {
        const Target range{truth, limit, low, high};
        return std::isnan(limit) || (!std::isnan(other.limit) && range.holds(other.low) &&
                                     range.holds(other.high) && (or_zero || !other.or_zero));
    }
    bool reaches_zero() const { return low <= 0 && high >= 0; }
};

/// The first value that the format has no room for.
inline double beyond(const FloatFormat& format) {
    return 2 * binade(format.max);
}

/// The floats within `limit` times `ulp` of a finite `truth`.
inline Target within(const Rules& rules, double truth, double limit, double ulp) {
    const FloatFormat& format = rules.format();
    const double error = (limit + slack) * ulp;
    const double low = truth - error;
    const double high = truth + error;
    Target target{truth, limit, low <= -beyond(format) ? -infinity : format.up(low),
                  high >= beyond(format) ? infinity : format.down(high)};
    if (rules.rounding != Rounding::nearest) {
        // An overflow may then end at either side.
        target.low = low < -format.max ? -infinity : std::min(target.low, format.max);
        target.high = high > format.max ? infinity : std::max(target.high, -format.max);
    }
    return target;
}

}  // namespace assay::driver::math
