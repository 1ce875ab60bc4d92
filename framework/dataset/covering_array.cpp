#include "assay/framework/dataset/covering_array.hpp"

#include <algorithm>
#include <numeric>

#include "assay/framework/core/error.hpp"

namespace assay {
namespace {

using Picks = std::vector<size_t>;

constexpr double max_pairs = 1e6;

/// Greedy: each row starts from a pair that has not met, and each other factor then takes the level that
/// meets the most new partners.
class Coverer {
public:
    explicit Coverer(const std::vector<size_t>& levels) : levels_(levels), order_(levels.size()) {
        // The factors with the most levels set the number of rows, so they choose first.
        std::iota(order_.begin(), order_.end(), 0);
        std::stable_sort(order_.begin(), order_.end(),
                         [&](size_t a, size_t b) { return levels[a] > levels[b]; });
        for (size_t a = 0; a < levels.size(); ++a) {
            for (size_t b = 0; b < levels.size(); ++b) {
                met_.emplace_back(a == b ? 0 : levels[a] * levels[b], false);
            }
        }
    }

    std::vector<Picks> cover() {
        for (size_t first = 0; first < order_.size(); ++first) {
            for (size_t second = first + 1; second < order_.size(); ++second) {
                cover_factors(order_[first], order_[second]);
            }
        }
        std::sort(rows_.begin(), rows_.end());
        return rows_;
    }

private:
    static constexpr size_t open = SIZE_MAX;

    std::vector<bool>::reference met(size_t a, size_t level_a, size_t b, size_t level_b) {
        return met_[a * levels_.size() + b][level_a * levels_[b] + level_b];
    }

    void cover_factors(size_t a, size_t b) {
        for (size_t pair = 0; pair < levels_[a] * levels_[b]; ++pair) {
            Picks row(levels_.size(), open);
            row[a] = pair / levels_[b];
            row[b] = pair % levels_[b];
            if (!met(a, row[a], b, row[b])) {
                complete(row);
            }
        }
    }

    void complete(Picks& row) {
        for (const size_t factor : order_) {
            if (row[factor] == open) {
                row[factor] = best_level(row, factor);
            }
        }
        for (size_t a = 0; a < row.size(); ++a) {
            for (size_t b = 0; b < row.size(); ++b) {
                if (a != b) {
                    met(a, row[a], b, row[b]) = true;
                }
            }
        }
        rows_.push_back(row);
    }

    size_t best_level(const Picks& row, size_t factor) {
        // Ties go round, out of step between factors, so that rows with nothing new to cover still vary.
        const size_t start = rows_.size() + rows_.size() / (factor + 2);
        size_t best = start % levels_[factor];
        size_t best_gain = 0;
        for (size_t turn = 0; turn < levels_[factor]; ++turn) {
            const size_t level = (start + turn) % levels_[factor];
            size_t gain = 0;
            for (size_t other = 0; other < row.size(); ++other) {
                gain += row[other] != open && !met(factor, level, other, row[other]) ? 1 : 0;
            }
            if (gain > best_gain) {
                best = level;
                best_gain = gain;
            }
        }
        return best;
    }

    std::vector<size_t> levels_;
    std::vector<size_t> order_;
    std::vector<std::vector<bool>> met_;
    std::vector<Picks> rows_;
};

}  // namespace

std::vector<Picks> covering_array(const std::vector<size_t>& levels) {
    double pairs = 0;
    double earlier = 0;
    for (const size_t count : levels) {
        pairs += earlier * static_cast<double>(count);
        earlier += static_cast<double>(count);
    }
    if (std::max(pairs, earlier) > max_pairs) {
        throw InputError("pairwise: there may be at most a million pairs to cover");
    }
    if (std::find(levels.begin(), levels.end(), 0) != levels.end()) {
        return {};
    }
    if (levels.size() == 1) {
        std::vector<Picks> rows;
        for (size_t level = 0; level < levels[0]; ++level) {
            rows.push_back({level});
        }
        return rows;
    }
    return Coverer(levels).cover();
}

}  // namespace assay
