#pragma once

#include "assay/framework/device/device.hpp"

namespace assay {

/// A device that can take the three parts of `run` one by one, and so run many times on one upload.
class TimedDevice : public Device {
public:
    /// Gives the configured operator its allocations, which must stay as they are until `unload`.
    /// Unsupported if a worker's own device is no TimedDevice.
    virtual Answer load(const std::vector<Bytes>& buffers, GuardedEnd guarded) = 0;
    /// Runs `count` times, or up to the first error, and gives the sums of the times. There is no device time
    /// unless every run has one. An input that is overwritten in place is put back between runs, untimed.
    virtual RunOutcome repeat(uint64_t count) = 0;
    /// Gives the allocations as the last run left them.
    virtual RunOutcome unload() = 0;
};

inline Answer no_timing() {
    return {ASSAY_UNSUPPORTED, "the backend is no plug-in, so it cannot be timed"};
}

}  // namespace assay
