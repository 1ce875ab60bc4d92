#pragma once

#include "assay/framework/numeric/formats.hpp"

namespace assay {

/// A true value, and the interval in which a legal implementation's version of it lies.
///
/// Where the true value is NaN the interval is empty, or holds what may stand in for the NaN. An interval
/// that is open at both ends promises nothing, and admits a NaN too.
struct Bounded {
    double value = 0;
    double low = 0;
    double high = 0;

    Bounded() = default;
    /// An exact value.
    Bounded(double exact)
        : value(exact),
          low(std::isnan(exact) ? infinity : exact),
          high(std::isnan(exact) ? -infinity : exact) {}
    Bounded(double truth, double lowest, double highest) : value(truth), low(lowest), high(highest) {}

    static Bounded anything(double truth) { return {truth, -infinity, infinity}; }

    bool is_anything() const { return low == -infinity && high == infinity; }
    bool is_nan() const { return std::isnan(value); }
    /// The largest magnitude in the interval.
    double magnitude() const { return std::max(std::abs(low), std::abs(high)); }

    Bounded operator-() const { return {-value, -high, -low}; }
    /// With zero as well, if the interval reaches the format's subnormals.
    Bounded or_flushed(const FloatFormat& format) const {
        return {value, low < format.min_normal ? std::min(low, 0.0) : low,
                high > -format.min_normal ? std::max(high, 0.0) : high};
    }
    Bounded widened(double error) const {
        if (is_nan() || std::isinf(value)) {
            return *this;
        }
        return error < infinity ? Bounded(value, low - error, high + error) : anything(value);
    }
};

/// For a result that may be computed in two ways: the first's value, and an interval that holds both.
inline Bounded either(const Bounded& first, const Bounded& second) {
    if (second.is_nan() && !first.is_nan()) {
        return Bounded::anything(first.value);
    }
    return {first.value, std::min(first.low, second.low), std::max(first.high, second.high)};
}

}  // namespace assay
