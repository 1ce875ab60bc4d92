#include "assay/reference/transformers/softmax_average.hpp"

#include "assay/framework/core/interrupt.hpp"
#include "assay/reference/common/formats.hpp"

namespace assay::reference {

SoftmaxAverage::SoftmaxAverage(std::span<const Bounded> scores, DataType type, const Profile& profile)
    : type_(type), narrowest_(profile, narrowest_allowed(profile, type)), weights_(scores.size()) {
    Bounded top(-infinity);
    for (const Bounded& score : scores) {
        has_nan_ = has_nan_ || score.is_nan();
        is_open_ = is_open_ || score.is_anything();
        visible_ += score.value == -infinity ? 0 : 1;
        top = {std::max(top.value, score.value), -infinity, std::max(top.high, score.high)};
    }
    const double u = narrowest_.roundoff();
    const double step = Arithmetic(profile, profile.arithmetic(type)).roundoff();
    const double ulp = 2 * format_of(profile.arithmetic(type)).unit_roundoff();
    const Accuracy& exp = profile.accuracy(Math::exp);
    for (size_t key = 0; key < scores.size(); ++key) {
        throw_if_interrupted();
        const Bounded& score = scores[key];
        if (score.value == -infinity) {
            continue;
        }
        // A running maximum splits the exponential into as many factors as there are keys.
        const double drift = std::max(score.high - score.value, score.value - score.low) +
                             (top.high - score.low) * (3 * step + exp.ulps_per_x * ulp) +
                             visible_ * (exp.ulps * ulp + step);
        const double exponent = score.value - top.value;
        const double weight = std::exp(exponent);
        weights_[key] = {weight, std::exp(exponent + drift) - weight, false};
        total_ += weight;
        least_total_ += std::exp(exponent - drift);
    }
    const double roundings = 4 * (visible_ - 1) + 3;
    const double cuts = profile.cuts_factors(type) ? 3 * power_of_two(1 - profile.factor_bits(type)) : 0;
    relative_ = std::expm1(roundings * u + profile.accuracy(Math::div).ulps * ulp + cuts);
    is_open_ = is_open_ || !(least_total_ > 0);
}

Bounded SoftmaxAverage::of(std::span<const float> values) const {
    double sum = 0;
    double magnitude = 0;
    bool is_nan = has_nan_;
    for (size_t key = 0; key < values.size(); ++key) {
        // A hidden value may be multiplied by 0, so it must be finite too.
        magnitude += std::abs(values[key]);
        if (!weights_[key].is_hidden) {
            sum += weights_[key].value * values[key];
            is_nan = is_nan || (std::isnan(values[key]) && weights_[key].value > 0.5);
        }
    }
    const double average = sum / total_;
    if (is_nan && narrowest_.profile().keeps_non_finite) {
        return not_a_number;
    }
    if (is_open_ || !(magnitude * (1 + relative_) <= narrowest_.format().max)) {
        return Bounded::anything(average);
    }
    return Bounded(average).widened(error_of(values, average));
}

// An error in a weight is also in the total, so it counts only by its value's distance from the average.
double SoftmaxAverage::error_of(std::span<const float> values, double average) const {
    const Profile& profile = narrowest_.profile();
    double moved = 0;
    double largest = 0;
    for (size_t key = 0; key < values.size(); ++key) {
        const Weight& weight = weights_[key];
        const double size = weight.is_hidden ? 0 : std::abs(values[key]);
        moved +=
            weight.error * std::abs(values[key] - average) + (weight.value + weight.error) * relative_ * size;
        largest = std::max(largest, size);
    }
    const double lost_weight = narrowest_.underflow() + profile.accuracy(Math::exp).absolute * visible_;
    const double flushed = profile.flushes(type_) ? format_of(type_).min_normal : 0;
    return moved / least_total_ +
           (4 * visible_ * (lost_weight * largest + narrowest_.underflow()) + flushed) * (1 + relative_);
}

}  // namespace assay::reference
