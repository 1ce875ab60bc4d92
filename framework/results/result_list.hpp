// A result is large, so a long list of them is neither grown nor sorted in the usual way.
#pragma once

#include "assay/framework/results/result.hpp"

namespace assay {

/// `expected` may be a guess, or come from a file: what is reserved is bounded, and costs only addresses.
void make_room(std::vector<CaseResult>& results, size_t expected);

/// Stable. Moves each result once.
void sort_by_id(std::vector<CaseResult>& results);

}  // namespace assay
