// Splitting a run among machines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "assay/framework/results/result.hpp"

namespace assay {

/// Which of the items with these costs the shard gets. No shard's total is more than one item's cost above
/// another's.
std::vector<bool> share_of(const Shard& shard, const std::vector<uint64_t>& costs);

}  // namespace assay
