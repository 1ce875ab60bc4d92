#include "assay/reference/reductions/moments.hpp"

namespace assay::reference {
namespace {

/// How far the inputs may move in loading: a subnormal may be flushed.
double loading_error(Lines::Terms line) {
    double error = 0;
    for (const Bounded& x : line) {
        error = std::max(error, x.high - x.low);
    }
    return error;
}

// Step k of mean += (x - mean) / k errs by u |mean| in the sum, and by two roundings and a division in the
// increment. The later steps scale that by k / n.
double running_mean_error(const Arithmetic& ar, Lines::Terms line) {
    const Bounded top = Folds::greatest(line);
    const Bounded bottom = Folds::least(line);
    const auto count = static_cast<double>(line.size());
    const double division = 2 * ar.profile().accuracy(Math::div).ulps;
    const double roundings = (count + 1) / 2 * std::max(top.magnitude(), bottom.magnitude()) +
                             (2 + division) * (top.high - bottom.low);
    return ar.roundoff() * roundings + (count + 1) * (1 + division / 2) * ar.underflow();
}

}  // namespace

LineMoments LineMoments::of(const Evaluation& given, Lines::Terms line) {
    const Folds folds(given);
    const Arithmetic& narrow = folds.accumulator();
    const int64_t count = std::ssize(line);
    const auto n = static_cast<double>(count);
    const Bounded summed = folds.average(folds.sum(line), count);
    double squares = 0;
    for (const Bounded& x : line) {
        squares += (x.value - summed.value) * (x.value - summed.value);
    }
    if (summed.is_anything()) {
        return {summed, Bounded::anything(squares / n)};
    }
    if (!std::isfinite(summed.value)) {
        // A running mean turns an infinity into NaN.
        return {summed.is_nan() ? summed : Bounded::anything(summed.value), not_a_number};
    }
    const Bounded mean =
        either(summed, Bounded(summed.value).widened(running_mean_error(narrow, line) + loading_error(line)));

    // Each deviation is off by at most d before it is rounded. By Cauchy and Schwarz, that moves the variance
    // by at most 2 d sigma + d^2 in two passes, and by 2 sqrt(2) d sigma + d^2 in Welford's update.
    const double d =
        std::max(mean.high - mean.value, mean.value - mean.low) + loading_error(line) + narrow.underflow();
    const Bounded moved = Bounded(squares).widened(n * d * (3 * std::sqrt(squares / n) + d));
    Bounded total = narrow.round(moved, count + 3, moved.high);
    if (!total.is_anything()) {
        total.low = std::max(total.low, 0.0);
    }
    return {mean, folds.average(total, count)};
}

}  // namespace assay::reference
