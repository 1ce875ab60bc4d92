#pragma once

#include <cstdint>

#include "assay/cli/options.hpp"
#include "assay/framework/runner/selection.hpp"

namespace assay::cli {

/// --mode, --filter, --exclude, --filter-id, --case, --cases and --shard.
void declare_selection(Options& options, Criteria& criteria);

/// --seed.
void declare_seed(Options& options, uint64_t& seed);

}  // namespace assay::cli
