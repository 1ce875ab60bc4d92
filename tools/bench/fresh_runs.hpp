#pragma once

#include <array>

#include "assay/framework/check/finding.hpp"
#include "assay/framework/check/prepared_call.hpp"
#include "assay/framework/device/device.hpp"
#include "assay/tools/bench/timing.hpp"

namespace assay::bench {

/// The backend answered a run with an error.
struct RunFailed {
    Answer answer;
};

/// A run left something wrong.
struct RunWasWrong {
    std::vector<Finding> findings;
};

/// Runs a configured operator on inputs that it has not seen and on poisoned outputs, so that nothing of an
/// earlier run is of use to it.
///
/// Each run of a small case is judged at once. For a large one the reference would leave the device idle for
/// too long, so only the fastest run is judged: if any run saved time by leaving work out, that one did.
class FreshRuns {
public:
    /// `call` is that of `prepared`, laid out. `poisoned` are its allocations as the judge makes them for a
    /// run.
    FreshRuns(Device& device, PreparedCall& prepared, const Call& call, const Fill& fill,
              const Profile& profile, const std::vector<Bytes>& poisoned);

    const Call& call() const { return call_; }

    /// Gives the run's times. Throws RunFailed, RunWasWrong, DeviceLost or Interrupted.
    RunOutcome run();
    /// Does not use the device. Throws RunWasWrong or Interrupted.
    void judge_fastest(Clock clock);

private:
    struct Run {
        uint64_t draw;
        RunOutcome outcome;
    };

    std::vector<Bytes> buffers_of(const std::vector<Tensor>& inputs, uint64_t draw) const;
    void judge_run(const Run& run);
    void keep_if_fastest(const std::shared_ptr<const Run>& run);

    Device& device_;
    PreparedCall& prepared_;
    const Call& call_;
    const Fill& fill_;
    const Profile& profile_;
    const bool judges_each_;
    std::vector<Tensor> poisons_;
    uint64_t next_draw_;
    /// By clock.
    std::array<std::shared_ptr<const Run>, 2> fastest_;
};

}  // namespace assay::bench
