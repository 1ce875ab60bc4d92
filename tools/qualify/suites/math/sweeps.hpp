// The bodies of the math cases.
#pragma once

#include "assay/tools/qualify/suites/math/rules.hpp"

namespace assay::driver::math {

/// On `count` of `Inputs`, which is a multiple of 1024.
void sweep_sample(const Rules& rules, Session& session, uint64_t count);

/// On every float of the binades `part`, `part + parts`, ..., which are counted from 0 in the order of their
/// bits. So each part spans the whole range, and all take about as long.
void sweep_part(const Rules& rules, Session& session, uint32_t part, uint32_t parts);

}  // namespace assay::driver::math
