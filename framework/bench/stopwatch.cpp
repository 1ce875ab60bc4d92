#include "assay/framework/bench/stopwatch.hpp"

#include <algorithm>
#include <cmath>

#include "assay/framework/bench/google_benchmark.hpp"

namespace assay::bench {
namespace {

using Seconds = std::chrono::duration<double>;

// Runs go to the worker in batches that are far shorter than the time limit, so that this catches a hang and
// never a long measurement.
constexpr Seconds longest_batch{0.1};
constexpr double least_batches_in_limit = 20;
constexpr double least_seconds_per_run = 1e-9;

struct NoDeviceTime {};

class Stopwatch {
public:
    Stopwatch(TimedDevice& device, Seconds time_limit) : device_(device), time_limit_(time_limit) {}

    /// Also learns the pace.
    void warm_up(double seconds) {
        const auto start = std::chrono::steady_clock::now();
        int64_t count = 1;
        do {
            const auto before = std::chrono::steady_clock::now();
            run_batch(count);
            const Seconds taken = std::chrono::steady_clock::now() - before;
            pace_ = std::max(taken.count() / static_cast<double>(count), least_seconds_per_run);
            count = std::min(2 * count, batch_size());
        } while (std::chrono::steady_clock::now() - start < Seconds(seconds));
    }

    /// By real time. The library would count by the clock that it is given, and go on for very long where a
    /// launch, or putting an input back, takes far more than the kernel.
    int64_t runs_in(double seconds) const {
        return std::max<int64_t>(1, static_cast<int64_t>(std::ceil(seconds / pace_)));
    }

    /// Throws NoDeviceTime.
    double time_runs(int64_t count, Clock clock) {
        double seconds = 0;
        for (int64_t left = count; left > 0; left -= batch_size()) {
            const RunOutcome sums = run_batch(std::min(left, batch_size()));
            if (clock == Clock::device && !(sums.device_seconds > 0)) {
                throw NoDeviceTime{};
            }
            seconds += clock == Clock::device ? sums.device_seconds : sums.wall_seconds;
        }
        return seconds;
    }

    bool has_had_device_time() const { return has_had_device_time_; }

private:
    int64_t batch_size() const {
        return runs_in(std::min(longest_batch, time_limit_ / least_batches_in_limit).count());
    }

    RunOutcome run_batch(int64_t count) {
        device_.begin_case(time_limit_);
        RunOutcome sums = device_.repeat(count);
        if (!sums.answer.ok()) {
            throw RunFailed{sums.answer};
        }
        has_had_device_time_ = has_had_device_time_ || sums.device_seconds > 0;
        return sums;
    }

    TimedDevice& device_;
    Seconds time_limit_;
    /// Real seconds for each run, with all that surrounds it.
    double pace_ = 1;
    bool has_had_device_time_ = false;
};

}  // namespace

bool time_loaded(TimedDevice& device, const Settings& settings, Seconds time_limit, Timing& timing) {
    Stopwatch stopwatch(device, time_limit);
    stopwatch.warm_up(settings.min_seconds);
    timing.iterations = stopwatch.runs_in(settings.min_seconds);
    // A timer may fail halfway, and the two clocks must not be mixed.
    for (const Clock clock : {Clock::device, Clock::wall}) {
        if (settings.clock.value_or(clock) != clock ||
            (clock == Clock::device && !stopwatch.has_had_device_time())) {
            continue;
        }
        try {
            timing.clock = clock;
            measure(timing, settings.repetitions,
                    [&](int64_t count) { return stopwatch.time_runs(count, clock); });
            return true;
        } catch (const NoDeviceTime&) {
            continue;
        }
    }
    return false;
}

}  // namespace assay::bench
