#pragma once

#include "assay/framework/check/check_result.hpp"
#include "assay/framework/results/result.hpp"

namespace assay {

/// Gives a case the status, errors and figures that its check found.
void record_check(CheckResult found, CaseResult& result);

/// Whether the case was skipped because it needs a type or a feature that its backend does not know. That is
/// expected whatever else is, but it leaves the case unchecked.
bool is_unknown_to_backend(const CaseResult& result);

}  // namespace assay
