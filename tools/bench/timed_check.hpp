#pragma once

#include "assay/framework/suite/execution.hpp"
#include "assay/tools/bench/timing.hpp"

namespace assay::bench {

/// Checks a case as its test does, and then times it, on new inputs that are judged too. There is a timing
/// exactly if the result is then a pass: a case that cannot be timed is skipped.
std::optional<Timing> check_and_time(const Execution& execution, const Settings& settings);

}  // namespace assay::bench
