#include "assay/framework/check/unchecked.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "assay/framework/check/diagnosis.hpp"

namespace assay {
namespace {

/// An error of this share of a value is plainly wrong.
constexpr double plain_error = 0.5;
/// An error of up to so many times that of storing a value is not, however small the value.
constexpr double few_roundings = 4;
/// Values below this share of the mean size, as in the tail of a softmax, do not set the typical size.
constexpr double negligible = 0x1p-10;

/// Some of an output's elements.
struct Group {
    int64_t count = 0;
    int64_t first = 0;

    void add(const Group& other) {
        first = count == 0 ? other.first : std::min(first, other.first);
        count += other.count;
    }
};

/// Looks at one output in stored units, with sizes measured from the zero point.
class Survey {
public:
    explicit Survey(const Criterion& criterion)
        : criterion_(criterion),
          type_(info(criterion.output().type)),
          zero_(criterion.output().quantization.zero_point),
          nearest_(criterion.nearest()) {}

    bool is_all_zeros(const Tensor& tensor) const {
        return elements_where([&](int64_t index) { return tensor.stored(index) != zero_; }).count == 0;
    }
    bool should_be_all_zeros() const { return is_all_zeros(nearest_); }

    Group open() const {
        return elements_where([&](int64_t index) { return is_open(index); });
    }

    /// The elements that should not be zero, if an output of zeros would pass.
    Group lost_in_zeros() const {
        if (elements_where([&](int64_t index) { return !criterion_.accepted(index).holds(zero_); }).count >
            0) {
            return {};
        }
        return elements_where([&](int64_t index) { return nearest_.stored(index) != zero_; });
    }

    /// Terms cancel by chance, and leave a few values smaller than a bound that is tight for the others. So
    /// elements count only where most of those whose bounds lie in the same binade are loose too.
    Group loose() const {
        struct Binade {
            int64_t count = 0;
            Group loose;
        };
        std::map<int, Binade> binades;
        const double least = plain_error * typical_size();
        for (int64_t index = 0; index < nearest_.count(); ++index) {
            throw_if_interrupted();
            const double error = allowed_error(index);
            if (error >= least) {
                Binade& binade = binades[std::ilogb(error)];
                ++binade.count;
                const double value = value_at(index);
                if (error >= plain_error * std::abs(value - zero_) &&
                    error > few_roundings * criterion_.rounding(value)) {
                    binade.loose.add({1, index});
                }
            }
        }
        Group all;
        for (const auto& [exponent, binade] : binades) {
            if (2 * binade.loose.count > binade.count) {
                all.add(binade.loose);
            }
        }
        return all;
    }

    Unchecked report(const Group& group, std::string_view why) const {
        const Accepted accepted = criterion_.accepted(group.first);
        const auto text = [&](double value) { return number_text(value, type_.type); };
        const std::string allowed = is_open(group.first)
                                        ? "anything"
                                        : fmt::format("{} to {}", text(accepted.low), text(accepted.high));
        return {group.count,
                fmt::format("{} of {} elements cannot be checked: {}\n  [{}]  expected {}  allowed {}",
                            group.count, nearest_.count(), why,
                            fmt::join(coordinates_of(group.first, nearest_.shape()), ", "),
                            text(criterion_.element(group.first).value), allowed)};
    }

private:
    template <class Holds>
    Group elements_where(const Holds& holds) const {
        Group group;
        for (int64_t index = 0; index < nearest_.count(); ++index) {
            throw_if_interrupted();
            if (holds(index)) {
                group.add({1, index});
            }
        }
        return group;
    }

    bool is_open(int64_t index) const {
        const Accepted accepted = criterion_.accepted(index);
        return accepted.low <= type_.lowest && accepted.high >= type_.highest;
    }

    double within_range(double value) const { return std::clamp(value, type_.lowest, type_.highest); }

    /// What may stand in for a NaN is measured from zero.
    double value_at(int64_t index) const {
        const Bounded& element = criterion_.element(index);
        return element.is_nan() ? zero_ : within_range(element.value);
    }

    /// Before the result is stored. Negative where only a NaN passes.
    double allowed_error(int64_t index) const {
        const Bounded& element = criterion_.element(index);
        const double value = value_at(index);
        return std::max(value - within_range(element.low), within_range(element.high) - value);
    }

    /// The median size of the true values that are finite and not zero, or 1 if there are none.
    double typical_size() const {
        std::vector<double> sizes = nearest_.stored();
        std::ranges::transform(sizes, sizes.begin(), [&](double value) { return std::abs(value - zero_); });
        std::erase_if(sizes, [](double size) { return size == 0 || !std::isfinite(size); });
        if (sizes.empty()) {
            return 1;
        }
        const double mean = std::reduce(sizes.begin(), sizes.end()) / static_cast<double>(sizes.size());
        const auto middle = sizes.begin() + (std::ssize(sizes) - 1) / 2;
        std::ranges::nth_element(sizes, middle);
        return std::max(*middle, negligible * mean);
    }

    const Criterion& criterion_;
    const TypeInfo& type_;
    double zero_;
    Tensor nearest_;
};

}  // namespace

Unchecked find_unchecked(const Tensor& actual, const Criterion& criterion) {
    if (criterion.bits()) {
        return {};
    }
    const Survey survey(criterion);
    if (const Group open = survey.open(); open.count > 0) {
        return survey.report(open,
                             "the profile promises nothing for them, as after a NaN or a possible overflow");
    }
    if (survey.should_be_all_zeros() && survey.is_all_zeros(actual)) {
        return {};
    }
    if (const Group lost = survey.lost_in_zeros(); lost.count > 0) {
        return survey.report(lost, "the bound is so wide that an output of all zeros would pass");
    }
    const Group loose = survey.loose();
    return loose.count > 0 ? survey.report(loose, "the bound admits errors of half their size or more")
                           : Unchecked();
}

}  // namespace assay
