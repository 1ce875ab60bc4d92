#include "assay/tools/qualify/suites/math/tally.hpp"

namespace assay::driver::math {
namespace {

/// Errors often rise steadily along a run, and each new record costs a whole verdict.
double next_record(double error) {
    return error * (1 + 0x1p-11) + 0x1p-11;
}

uint32_t result_at(uint32_t first, const uint8_t* results, uint32_t index, uint32_t disguise) {
    uint32_t bits = 0;
    std::memcpy(&bits, results + size_t{index} * sizeof bits, sizeof bits);
    return bits - (first + index) * disguise;
}

/// Finds the next result of a run that may be a miss or a record. The run's first input is not for it: only
/// that can be 0, 1 or an infinity, where results may be prescribed.
class Sieve {
public:
    Sieve(const Rules& rules, double promised_share, double open_error)
        : rules_(rules),
          shrink_(rules.ulp(1) < gap_above(1, f32_format) ? 1 - 0x1p-53 : 1),
          share_(std::max(0.0, promised_share)),
          open_bar_(next_record(std::max(0.0, open_error))) {}

    /// Gives `count` if there is none.
    uint32_t next(uint32_t first, const uint8_t* results, uint32_t index, uint32_t count,
                  uint32_t disguise) const {
        const auto got_at = [&](uint32_t at) {
            return std::bit_cast<float>(result_at(first, results, at, disguise));
        };
        const bool is_monotonic = rules_.function.has(monotonic);
        while (index < count) {
            if (is_monotonic && index % stretch == 0 && count - index >= stretch &&
                is_flat(first, results, index, disguise) &&
                is_dull_throughout(first + index, got_at(index))) {
                index += stretch;
            } else if (const Point point = point_at(first + index);
                       is_dull(point, got_at(index), bar(point.limit))) {
                ++index;
            } else {
                break;
            }
        }
        return index;
    }

private:
    /// Seven in eight of all floats lie where exp, for one, gives the same result for so many in a row.
    static constexpr uint32_t stretch = 256;

    struct Point {
        double truth;
        double gap;
        double limit;
    };

    Point point_at(uint32_t x) const {
        const Arguments at{std::bit_cast<float>(x), 1, 1};
        const double truth = rules_.function.reference(at);
        return {truth, gap_above(truth * shrink_, f32_format), rules_.limit(at, truth)};
    }

    static bool is_dull(const Point& point, double got, double ulps) {
        // Rounding keeps the sign of a zero.
        const bool is_near =
            std::abs(got - point.truth) < ulps * point.gap && (point.limit != correctly_rounded || got != 0);
        return is_near || is_plainly_right(point.truth, got, point.limit);
    }

    static bool is_flat(uint32_t first, const uint8_t* results, uint32_t start, uint32_t disguise) {
        const uint32_t bits = result_at(first, results, start, disguise);
        uint32_t differences = 0;
        for (uint32_t offset = 0; offset < stretch; ++offset) {
            differences |=
                result_at(first + start, results + size_t{start} * sizeof bits, offset, disguise) ^ bits;
        }
        return differences == 0;
    }

    /// The true values of a stretch lie between those at its ends, so one result is furthest from one of
    /// these.
    bool is_dull_throughout(uint32_t x, double got) const {
        const Point start = point_at(x);
        const Point end = point_at(x + stretch - 1);
        const double ulps = std::min(bar(start.limit), bar(end.limit));
        return start.gap == end.gap && std::isnan(start.limit) == std::isnan(end.limit) &&
               is_dull(start, got, ulps) && is_dull(end, got, ulps);
    }

    /// The least error that matters, in ULP.
    double bar(double limit) const {
        if (limit == correctly_rounded && rules_.rounding == Rounding::toward_zero) {
            return 0;
        }
        return std::isnan(limit) ? open_bar_ : std::min(limit, next_record(share_ * limit));
    }

    static bool is_plainly_right(double truth, double got, double limit) {
        const bool overflows = std::isinf(got) && std::abs(truth) >= 0x1p128 && (got > 0) == (truth > 0);
        return overflows || std::bit_cast<uint64_t>(got) == std::bit_cast<uint64_t>(truth) ||
               (std::isnan(truth) && (std::isnan(got) || std::isnan(limit)));
    }

    const Rules& rules_;
    double shrink_;
    double share_;
    double open_bar_;
};

}  // namespace

Arguments arguments_of(const Rules& rules, const Input& input) {
    Arguments at{1, 1, 1};
    for (size_t index = 0; index < rules.function.arity(); ++index) {
        at[index] = value_of(input[index], rules.element);
    }
    return at;
}

std::string input_text(const Rules& rules, const Input& input) {
    constexpr std::array labels{"x = ", ", y = ", ", z = "};
    std::string text;
    for (size_t index = 0; index < rules.function.arity(); ++index) {
        text += labels[index] + element_text(input[index], rules.element);
    }
    return text;
}

void Tally::Bin::cover(double x) {
    if (std::isfinite(x)) {
        first = std::min(first, x);
        last = std::max(last, x);
    }
}

Tally::Bin& Tally::bin_of(uint32_t x) {
    const size_t top = x >> (8 * size_of(rules_->element) - bin_bits);
    const size_t half = bins_.size() / 2;
    return bins_[top < half ? half + top : bins_.size() - 1 - top];
}

void Tally::add(const Input& input, uint32_t result, uint64_t position) {
    const Arguments at = arguments_of(*rules_, input);
    const Verdict verdict = judge(*rules_, at, value_of(result, rules_->element));
    const bool is_open = std::isnan(verdict.limit);
    const Worst seen{is_open ? verdict.error : verdict.error / verdict.limit, verdict, input, position};
    Bin& bin = bin_of(input[0]);
    bin.cover(at[0]);
    (is_open ? bin.open : bin.promised).consider(seen);
    if (verdict.breach != Breach::none) {
        Misses& misses = misses_[place_of(verdict.breach, verdict.is_tolerated)];
        ++misses.count;
        misses.worst.consider(seen);
    }
    ++inputs_;
}

void Tally::add_run(uint32_t first, std::span<const uint8_t> results, uint32_t disguise) {
    const auto count = static_cast<uint32_t>(results.size() / sizeof(uint32_t));
    Bin& bin = bin_of(first);
    bin.cover(std::bit_cast<float>(first + count - 1));
    for (uint32_t index = 0; index < count;) {
        add({first + index}, result_at(first, results.data(), index, disguise), first + index);
        const uint32_t next = Sieve(*rules_, bin.promised.share, bin.open.share)
                                  .next(first, results.data(), ++index, count, disguise);
        inputs_ += next - index;
        index = next;
    }
}

void Tally::merge(const Tally& other) {
    inputs_ += other.inputs_;
    for (size_t index = 0; index < bins_.size(); ++index) {
        const Bin& theirs = other.bins_[index];
        bins_[index].cover(theirs.first);
        bins_[index].cover(theirs.last);
        bins_[index].promised.consider(theirs.promised);
        bins_[index].open.consider(theirs.open);
    }
    for (size_t index = 0; index < misses_.size(); ++index) {
        misses_[index].count += other.misses_[index].count;
        misses_[index].worst.consider(other.misses_[index].worst);
    }
}

ErrorCurve Tally::curve() const {
    ErrorCurve curve{
        .function = std::string(rules_->function.name), .limit = rules_->limit_text(), .inputs = inputs_};
    Worst worst;
    for (const Bin& bin : bins_) {
        worst.consider(curve.limit.empty() ? bin.open : bin.promised);
        if (bin.first <= bin.last) {
            const Verdict& verdict = (bin.promised.exists() ? bin.promised : bin.open).verdict;
            curve.bins.push_back({bin.first, bin.last, verdict.error, verdict.limit});
        }
    }
    if (worst.exists()) {
        curve.worst_error = worst.verdict.error;
        curve.worst_input = input_text(*rules_, worst.input);
    }
    return curve;
}

double Tally::bound_used() const {
    double share = 0;
    for (const Bin& bin : bins_) {
        share = std::max(share, bin.promised.share);
    }
    return share;
}

}  // namespace assay::driver::math
