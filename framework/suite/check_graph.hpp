#pragma once

#include "assay/framework/suite/execute.hpp"

namespace assay::graph {

/// Takes a graph case through a device layer by layer, and stops at the first that is wrong.
void check_graph(const Execution& execution);

/// What a fast-math hint leaves of a profile: all that either it or `fast` allows.
Profile with_fast_math(const Profile& declared);

}  // namespace assay::graph
