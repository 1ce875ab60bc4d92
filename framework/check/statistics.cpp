#include "assay/framework/check/statistics.hpp"

#include <fmt/format.h>

#include <unordered_set>

namespace assay {
namespace {

/// -ln of the chance that one test raises a false alarm. A case makes fewer than 70, so this is under 10^-9.
constexpr double confidence = 25;
/// Rounding to nearest is not quite unbiased on real data. In units of the noise bound.
constexpr double nearest_bias = 0.25;
/// More would tighten no limit that matters, and would cost time.
constexpr size_t most_samples = 4096;

/// Sums of errors that are scaled to be sub-Gaussian with a variance of at most 1.
struct Moments {
    double count = 0;
    double sum = 0;
    double outward_sum = 0;
    double square_sum = 0;

    void add(double error, double sign) {
        count += 1;
        sum += error;
        outward_sum += sign < 0 ? -error : error;
        square_sum += error * error;
    }
    /// Hoeffding's limit for a mean.
    double sampling_noise() const { return std::sqrt(2 * confidence / count); }
};

/// Visits elements with different true values: equal ones have equal errors, and count once.
template <class Visit>
void for_distinct_elements(const Criterion& criterion, const Visit& visit) {
    std::unordered_set<double> seen;
    const int64_t count = criterion.output().count();
    const int64_t step = count / static_cast<int64_t>(most_samples) | 1;
    for (int64_t index = 0; index < count; index += step) {
        const Bounded& element = criterion.element(index);
        if (element.high - element.low < infinity && !element.is_nan() && seen.insert(element.value).second) {
            visit(index, element);
        }
    }
}

Finding bias_finding(double mean, double limit, double count, const char* direction, const char* unit) {
    return {"biased",
            fmt::format("each element is within its bound, but the errors lean {}: their mean over {} "
                        "values is {:.3g} {}, where rounding explains {:.3g}",
                        direction, count, std::abs(mean), unit, limit)};
}

std::optional<Finding> judge_floats(const Tensor& actual, const Criterion& criterion) {
    Moments moments;
    for_distinct_elements(criterion, [&](int64_t index, const Bounded& element) {
        const double error = actual.stored(index) - element.value;
        if (criterion.noise()[index] > 0 && std::isfinite(error)) {
            moments.add(error / (criterion.noise()[index] + criterion.rounding(element.magnitude())),
                        element.value);
        }
    });
    if (moments.count == 0) {
        return std::nullopt;
    }
    const double limit = nearest_bias + moments.sampling_noise();
    const double mean = moments.sum / moments.count;
    const double outward = moments.outward_sum / moments.count;
    if (std::abs(outward) > limit && std::abs(outward) >= std::abs(mean)) {
        return bias_finding(outward, limit, moments.count, outward > 0 ? "away from zero" : "towards zero",
                            "noise bounds");
    }
    if (std::abs(mean) > limit) {
        return bias_finding(mean, limit, moments.count, mean > 0 ? "high" : "low", "noise bounds");
    }
    // The tail of a sum of squares (Hsu, Kakade and Zhang), plus the bias by the triangle inequality.
    const double share = confidence / moments.count;
    const double root_limit = nearest_bias + std::sqrt(1 + 2 * std::sqrt(share) + 2 * share);
    const double root = std::sqrt(moments.square_sum / moments.count);
    if (root > root_limit) {
        return Finding{"noisy",
                       fmt::format("each element is within its bound, but the errors are too large for "
                                   "rounding: their root mean square over {} values is {:.3g} noise "
                                   "bounds, where rounding explains {:.3g}",
                                   moments.count, root, root_limit)};
    }
    return std::nullopt;
}

/// Counts the steps by which results lie beyond those of an implementation with the largest legal bias.
std::optional<Finding> judge_steps(const Tensor& actual, const Criterion& criterion) {
    const double slack = criterion.unbiased_slack();
    Moments above;
    Moments below;
    for_distinct_elements(criterion, [&](int64_t index, const Bounded& element) {
        // Near saturation the interval is cut off, and no longer shows the slack.
        if (element.low > info(actual.type()).lowest && element.high < info(actual.type()).highest) {
            above.add(actual.stored(index) - std::floor(element.high - slack + 0.5), 1);
            below.add(std::ceil(element.low + slack - 0.5) - actual.stored(index), 1);
        }
    });
    const Moments& worse = above.sum > below.sum ? above : below;
    // Unbiased errors of up to `slack`, and the rounding, lie in an interval of this half-width.
    const double limit = (slack + 0.5) * worse.sampling_noise();
    if (worse.count == 0 || worse.sum / worse.count <= limit) {
        return std::nullopt;
    }
    return bias_finding(worse.sum / worse.count, limit, worse.count, &worse == &above ? "high" : "low",
                        "steps beyond the allowed bias");
}

}  // namespace

std::optional<Finding> judge_statistics(const Tensor& actual, const Criterion& criterion) {
    if (!criterion.noise().empty()) {
        return judge_floats(actual, criterion);
    }
    // Without such slack, the bound on each element is itself the limit on bias.
    return criterion.unbiased_slack() > 0 && !criterion.bits() ? judge_steps(actual, criterion)
                                                               : std::nullopt;
}

}  // namespace assay
