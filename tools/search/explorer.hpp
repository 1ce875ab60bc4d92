// Runs drawn cases on several jobs, and shrinks those that fail.
#pragma once

#include "assay/tools/search/causes.hpp"
#include "assay/tools/search/random_cases.hpp"

namespace assay::search {

struct ExploreOptions {
    /// Cases to draw, each for all its backends.
    size_t count = 0;
    /// No case starts after its deadline.
    ShrinkOptions shrinking;
    /// Hears of each drawn case that has ended, with its cause if it is an unexcused failure or like a known
    /// one, and may add to its result. Called from any thread, but from one at a time.
    std::function<void(Outcome&, const Cause*)> finished;
};

struct Exploration {
    /// In the order of drawing. It has neither devices nor an identity, and is incomplete only if something
    /// other than the time or the count stopped it.
    RunRecord record;
    std::vector<Cause> causes;
    size_t drawn = 0;
    /// It ended since no new case could be drawn.
    bool is_exhausted = false;
};

/// `backends` are those of the random_cases's selection.
Exploration explore(RandomCases& random_cases, const std::vector<Backend>& backends,
                    const RunOptions& run_options, const ExploreOptions& options);

}  // namespace assay::search
