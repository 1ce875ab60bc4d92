#pragma once

#include <iosfwd>

#include "assay/framework/results/result.hpp"
#include "assay/framework/results/verdict.hpp"

namespace assay::report {

/// Writes JUnit XML with a suite for each backend and operator, valid whatever bytes the records hold.
/// It has a failure or an error exactly if the gate's verdict is not a pass.
void write_junit(std::ostream& out, const RunRecord& run, const Gate& gate);

}  // namespace assay::report
