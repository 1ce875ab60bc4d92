#include "assay/tools/qualify/suites/conversions/rounding.hpp"

namespace assay::driver::conversions {
namespace {

const Span any_zero(-0.0, 0.0);

Span between(double one, double other) {
    return {std::min(one, other), std::max(one, other)};
}

Span neighbours(double x, const FloatFormat& format) {
    return {round_to_format(x, format, Rounding::down), round_to_format(x, format, Rounding::up)};
}

double least_norm(DataType type) {
    return is_signed_integer(type) ? -1 : 0;
}

}  // namespace

double round_to_integer(double x, Rounding rounding) {
    switch (rounding) {
        case Rounding::toward_zero: return std::trunc(x);
        case Rounding::up: return std::ceil(x);
        case Rounding::down: return std::floor(x);
        default: return std::isinf(x) ? x : x - std::remainder(x, 1.0);
    }
}

double round_to_format(double x, const FloatFormat& format, Rounding rounding) {
    if (!std::isfinite(x) || rounding == Rounding::nearest_even) {
        return std::isfinite(x) ? format.nearest(x) : x;
    }
    const bool goes_up = rounding == Rounding::up || (rounding == Rounding::toward_zero && x < 0);
    return std::copysign(goes_up ? format.up(x) : format.down(x), x);
}

Definition flushing_inputs(Definition exact, const FloatFormat& format) {
    return [exact = std::move(exact), format](const Values& values) {
        Allowed all = exact(values);
        if (!all.empty() && format.is_subnormal(values[0])) {
            for (const double zero : {-0.0, 0.0}) {
                const Allowed more = exact({zero});
                all.insert(all.end(), more.begin(), more.end());
            }
        }
        return all;
    };
}

Definition float_to_integer(DataType to, Rounding rounding, bool saturates) {
    const auto low = static_cast<double>(least(to));
    const auto high = static_cast<double>(greatest(to));
    return [=](const Values& values) -> Allowed {
        const double x = values[0];
        // NaN has a test of its own. What is out of range is decided before rounding.
        if (std::isnan(x) || (!saturates && (x < low || x > high))) {
            return {};
        }
        return {std::clamp(round_to_integer(x, rounding), low, high)};
    };
}

Definition integer_to_integer(DataType to, bool saturates) {
    if (saturates || is_signed_integer(to)) {
        return float_to_integer(to, Rounding::toward_zero, saturates);
    }
    return [to](const Values& values) -> Allowed {
        return {static_cast<double>(wrapped(static_cast<int64_t>(values[0]), to))};
    };
}

Definition to_float(DataType to, std::vector<Rounding> roundings, bool may_flush) {
    return [format = format_of(to), roundings = std::move(roundings), may_flush](const Values& values) {
        Allowed all;
        for (const Rounding rounding : roundings) {
            all.emplace_back(round_to_format(values[0], format, rounding));
        }
        if (may_flush && format.is_subnormal(values[0])) {
            all.push_back(any_zero);
        }
        return all;
    };
}

Allowed as_highp(double x) {
    if (std::isnan(x)) {
        return {};
    }
    if (std::abs(x) < f32_format.min_normal) {
        return {neighbours(x, f32_format), any_zero};
    }
    return {neighbours(x, f32_format)};
}

Allowed as_mediump(double x) {
    constexpr double least_maximum = 0x1p14 - 8;
    if (std::isnan(x)) {
        return {};
    }
    if (x == 0) {
        return {any_zero};
    }
    if (std::abs(x) > least_maximum) {
        return {between(std::copysign(least_maximum, x), std::copysign(infinity, x))};
    }
    if (std::abs(x) <= f16_format.min_normal) {
        return {neighbours(x, f16_format), any_zero, std::copysign(f16_format.min_normal, x)};
    }
    return {neighbours(x, f16_format)};
}

Allowed packed_norm(double x, DataType to, const FloatFormat& precision) {
    if (std::isnan(x)) {
        return {};
    }
    const auto scale = static_cast<double>(greatest(to));
    const Span clamped = neighbours(std::clamp(x, least_norm(to), 1.0), precision);
    return {{std::ceil(precision.down(clamped.low * scale) - 0.5),
             std::floor(precision.up(clamped.high * scale) + 0.5)}};
}

Allowed packed_norm_in_deqp(double x, DataType to) {
    const auto high = static_cast<double>(greatest(to));
    const double nearest = std::round(static_cast<float>(std::clamp(x, least_norm(to), 1.0) * high));
    // It compares bit patterns, among which -1 is far from 0.
    return {{nearest == 0 ? 0 : nearest - 1, nearest == -1 ? -1 : std::min(nearest + 1, high)}};
}

Allowed unpacked_norm(double x, DataType from, const FloatFormat& precision) {
    if (x == 0) {
        return {any_zero};
    }
    const double quotient = x / static_cast<double>(greatest(from));
    const double error = 2.5 * precision.ulp(quotient);
    const Span span(precision.down(quotient - error), precision.up(quotient + error));
    if (!is_signed_integer(from)) {
        return {span};
    }
    return {{std::clamp(span.low, -1.0, 1.0), std::clamp(span.high, -1.0, 1.0)}};
}

}  // namespace assay::driver::conversions
