// What makes the time of a run worth believing.
#pragma once

#include "assay/framework/device/device.hpp"
#include "assay/framework/spec/fill.hpp"

namespace assay {

/// A case's checks use the draws before this one, so a backend has seen no later one.
inline constexpr uint64_t first_timed_draw = 2;

/// Whether the fill's draws differ. If they do not, a backend could answer a run from an earlier one.
bool draws_differ(const Fill& fill, const Call& call, const Random& random);

/// Empty if the run gave no device time, or one that it can have taken.
std::string why_device_time_is_impossible(const RunOutcome& run, const Call& call);

/// Whether the run gave a device time that it can have taken.
bool has_device_time(const RunOutcome& run, const Call& call);

}  // namespace assay
