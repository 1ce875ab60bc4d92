// What `assay shrink` and `assay explore` print. Each function returns whole lines.
#pragma once

#include "assay/framework/results/wording.hpp"
#include "assay/tools/search/causes.hpp"

namespace assay::report {

/// The name and the seed, the errors, what the backend printed, and the rerun command if it has one.
std::string failure_text(const CaseResult& result, uint64_t seed, Painter paint);

/// A step on the way: the row without the rest of the name.
std::string step_line(const search::Outcome& step, double seconds);

/// What a reader must know before trusting the smallest case, and other sorts of failure that were met.
std::string caveats_text(const search::Shrunk& shrunk);

/// "CL/FullyConnectedLayer F16: never written, with bias=true", without a line's end.
std::string cause_title(const search::Cause& cause);

}  // namespace assay::report
