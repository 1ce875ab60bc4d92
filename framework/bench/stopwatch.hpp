#pragma once

#include "assay/framework/bench/timing.hpp"
#include "assay/framework/device/timed_device.hpp"

namespace assay::bench {

/// The backend answered a run with an error.
struct RunFailed {
    Answer answer;
};

/// Warms up and times the operator that `device` has loaded. `timing` has its name and work. Returns false if
/// the settings demand a device time and there is none. No batch of runs may wait longer than `time_limit`.
/// Throws RunFailed, DeviceLost or Interrupted.
bool time_loaded(TimedDevice& device, const Settings& settings, std::chrono::duration<double> time_limit,
                 Timing& timing);

}  // namespace assay::bench
