#pragma once

#include "assay/framework/run/attempt.hpp"
#include "assay/tools/bench/timing.hpp"

namespace assay::bench {

/// Does as attempt(), then times a case that has passed, on new inputs that are judged too. There is a
/// timing exactly if the result is then a pass: a case that cannot be timed is skipped.
std::optional<Timing> timed_attempt(const Case& which, std::optional<PreparedCase>& prepared,
                                    std::unique_ptr<Device>& device, const Profile& profile,
                                    RunOptions options, const Settings& settings, CaseResult& result);

}  // namespace assay::bench
