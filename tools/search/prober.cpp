#include "assay/tools/search/prober.hpp"

#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/run/runner.hpp"
#include "assay/framework/suite/attempt.hpp"

namespace assay::search {

Outcome Prober::run(const Case& which, uint64_t seed, Clock::time_point deadline, Evidence* evidence) {
    throw_if_interrupted();
    Outcome outcome{which, seed, result_before_running(which, backend_->name, options_->known), !device_};
    if (outcome.result.status == Status::skipped) {
        return outcome;
    }
    const double seconds_left = std::chrono::duration<double>(deadline - Clock::now()).count();
    if (seconds_left <= 0) {
        throw OutOfTime{};
    }
    open();
    RunOptions options = *options_;
    options.seed = seed;
    options.timeout_seconds = std::min(options.timeout_seconds, seconds_left);
    std::optional<PreparedCall> prepared;
    attempt(which, prepared, device_, profile_, options, outcome.result, evidence);
    if (outcome.result.status == Status::timed_out && seconds_left < options_->timeout_seconds) {
        throw OutOfTime{};
    }
    return outcome;
}

void Prober::open() {
    for (int tries = 1; !device_; ++tries) {
        try {
            std::unique_ptr<Device> device = backend_->open();
            profile_ = profile_of(*backend_, device->info());
            device_ = std::move(device);
        } catch (const std::runtime_error& error) {
            if (tries == attempts_to_open) {
                throw DeviceUnavailable(backend_->name + " was given up: " + error.what());
            }
        }
    }
}

}  // namespace assay::search
