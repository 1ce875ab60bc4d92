// The end of a log. Each function returns whole lines.
#pragma once

#include <string>

#include "assay/framework/results/result.hpp"
#include "assay/framework/results/verdict.hpp"
#include "assay/framework/results/wording.hpp"

namespace assay::report {

/// Failures by likely cause or excuse, and the entries of known results that match no case.
std::string gate_text(const RunRecord& run, const Gate& gate, Painter paint);

/// Failures by likely cause, skips by reason, the table by backend and operator, and the devices.
std::string summary_text(const RunRecord& run, const Gate& gate, Painter paint);

/// "PASS", "FAIL" or "NO VERDICT", without a line's end.
std::string verdict_label(Verdict verdict, Painter paint);

/// The verdict with its counts, the time and the seed.
std::string verdict_text(const RunRecord& run, const Gate& gate, Painter paint);

}  // namespace assay::report
