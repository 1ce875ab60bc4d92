#pragma once

#include "assay/report/json/result_json.hpp"

namespace assay::report {

/// Adds what follows from a run's results to its object `qualification`, which docs/qualify.md describes.
void add_outcome(Json& qualification, const RunRecord& run);

}  // namespace assay::report
