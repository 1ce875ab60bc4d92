#pragma once

#include <iosfwd>

#include "assay/framework/results/result.hpp"
#include "assay/framework/results/verdict.hpp"

namespace assay::report {

/// One file that works offline. docs/html-report.md describes it, and docs/qualify.md that of a
/// qualification.
void write_html(std::ostream& out, const RunRecord& run, const Gate& gate);

}  // namespace assay::report
