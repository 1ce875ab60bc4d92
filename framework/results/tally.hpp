// Counting and grouping results.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "assay/framework/results/result.hpp"

namespace assay::report {

class Tally {
public:
    void add(const CaseResult& result);

    size_t operator[](Status status) const { return counts_[static_cast<size_t>(status)]; }
    size_t total() const;
    /// Failed, crashed or timed out.
    size_t failures() const;
    size_t weak() const { return weak_; }
    /// The largest share of a bound that a case used.
    double bound_used() const { return bound_used_; }
    double seconds() const { return seconds_; }

    /// "10 passed, 1 timed out", without the statuses that no case has.
    std::string text() const;

private:
    std::array<size_t, all_statuses.size()> counts_{};
    size_t weak_ = 0;
    double bound_used_ = 0;
    double seconds_ = 0;
};

Tally tally(const std::vector<CaseResult>& results);

/// A status as a sentence has it: "timed out".
std::string status_text(Status status);

/// Results that have the same key. It points into the vector that it was made from.
struct Group {
    std::string key;
    std::vector<const CaseResult*> members;
    Tally tally;
};

/// Groups in the order of their first members. A result without a key is left out.
std::vector<Group> group_by(const std::vector<CaseResult>& results,
                            const std::function<std::optional<std::string>(const CaseResult&)>& key_of);

/// Keyed "CL/FullyConnectedLayer".
std::vector<Group> group_by_backend_and_operator(const std::vector<CaseResult>& results);

}  // namespace assay::report
