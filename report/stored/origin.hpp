// Whether the results of two runs belong together.
#pragma once

#include "assay/framework/results/result.hpp"

namespace assay::report {

// Each says how `other` differs from `own`, if it does: "seed 2, not 1".

/// Looks at the version, the seed, the level, the settings, the model and the selection, but not at which
/// shard it is.
std::optional<std::string> difference_in_request(const RunRecord& other, const RunRecord& own);

/// Looks at the device and the code of each backend that both have.
std::optional<std::string> difference_in_devices(const RunRecord& other, const RunRecord& own);

}  // namespace assay::report
