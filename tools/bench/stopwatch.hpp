#pragma once

#include "assay/framework/device/timed_device.hpp"
#include "assay/tools/bench/fresh_runs.hpp"

namespace assay::bench {

/// Times one configured operator. Its functions throw RunFailed, RunWasWrong, DeviceLost or Interrupted.
class Stopwatch {
public:
    using Seconds = std::chrono::duration<double>;

    /// The runs that are not timed use `buffers`. No request may wait longer than `time_limit`.
    Stopwatch(TimedDevice& device, const std::vector<Bytes>& buffers, Seconds time_limit)
        : device_(device), buffers_(buffers), time_limit_(time_limit) {}

    /// Completes `timing`, which has its name and work. Returns false if the settings demand a device time
    /// and there is none.
    bool time(FreshRuns& runs, const Settings& settings, Timing& timing);

    /// Runs on one upload without a pause, at least twice, and gives what the last run left. These runs have
    /// equal inputs, so their times mean nothing.
    RunOutcome keep_busy(Seconds duration);

private:
    /// Of one repetition. The device's is negative unless every run had one that can be believed.
    struct Sums {
        double wall_seconds = 0;
        double device_seconds = 0;
    };

    /// By real time, with all that surrounds a run.
    int64_t count_runs_in(FreshRuns& runs, Seconds duration);
    Sums time_repetition(FreshRuns& runs, Timing& timing);

    TimedDevice& device_;
    const std::vector<Bytes>& buffers_;
    Seconds time_limit_;
};

}  // namespace assay::bench
