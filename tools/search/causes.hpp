// Sorts the failures of an exploration by their likely causes, and tells known causes from new ones.
#pragma once

#include <deque>
#include <mutex>
#include <set>

#include "assay/tools/search/shrinker.hpp"

namespace assay::search {

/// Failures of one backend, operator, type and sort that need the same options once they are shrunk.
struct Cause {
    Outcome smallest;
    /// "per_channel=true" for a flag, a word or a type, and "strides" for numbers.
    std::set<std::string> options;
    /// Set if a case of the baseline has this cause.
    std::optional<Expectation> known;
    size_t failures = 0;
    /// How many of them were shrunk to the end.
    size_t shrunk = 0;
};

/// For several threads at once.
class Causes {
public:
    /// `known` may be null.
    Causes(ShrinkOptions options, const KnownResults* known) : options_(std::move(options)), known_(known) {}

    /// The cause as it is with this failure added. Shrinks the failure, unless it fails with just the options
    /// of a cause that several have been shrunk to already.
    Cause add(const Outcome& failure, Prober& prober);

    /// The first found comes first. The cases in them live as long as those that were added.
    std::vector<Cause> all() const;

private:
    std::optional<Cause> add_to_settled(const Outcome& failure, Prober& prober);
    std::optional<Expectation> known_alike(const Cause& cause, Prober& prober) const;
    Cause* find(const Cause& cause);

    ShrinkOptions options_;
    const KnownResults* known_;
    mutable std::mutex mutex_;
    std::deque<Cause> causes_;
};

}  // namespace assay::search
