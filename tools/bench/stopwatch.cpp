#include "assay/tools/bench/stopwatch.hpp"

#include <algorithm>

#include "assay/framework/check/timed_runs.hpp"
#include "assay/tools/bench/google_benchmark.hpp"

namespace assay::bench {
namespace {

// Runs go to the worker in batches that are far shorter than the time limit, so that this catches a hang and
// never a long warm-up.
constexpr Stopwatch::Seconds longest_batch{0.05};
constexpr double least_batches_in_limit = 40;

auto now() {
    return std::chrono::steady_clock::now();
}

void require_ok(const Answer& answer) {
    if (!answer.ok()) {
        throw RunFailed{answer};
    }
}

}  // namespace

bool Stopwatch::time(FreshRuns& runs, const Settings& settings, Timing& timing) {
    const Seconds duration(settings.min_seconds);
    timing.iterations = count_runs_in(runs, duration);
    std::vector<Sums> repetitions;
    for (int done = 0; done < settings.repetitions; ++done) {
        // A device lowers its clock while it waits for new inputs.
        if (duration.count() > 0) {
            keep_busy(duration);
        }
        repetitions.push_back(time_repetition(runs, timing));
    }
    // A timer may fail halfway, and the two clocks must not be mixed.
    const bool has_timer =
        std::ranges::all_of(repetitions, [](const Sums& sums) { return sums.device_seconds >= 0; });
    timing.clock = settings.clock.value_or(has_timer ? Clock::device : Clock::wall);
    if (timing.clock == Clock::device && !has_timer) {
        return false;
    }
    std::vector<double> seconds(repetitions.size());
    std::ranges::transform(repetitions, seconds.begin(),
                           timing.clock == Clock::device ? &Sums::device_seconds : &Sums::wall_seconds);
    add_statistics(timing, seconds);
    return true;
}

RunOutcome Stopwatch::keep_busy(Seconds duration) {
    device_.begin_case(time_limit_);
    require_ok(device_.load(buffers_, GuardedEnd::front));
    const auto start = now();
    uint64_t batch = 1;
    for (int batches = 0; batches < 2 || now() - start < duration; ++batches) {
        const auto before = now();
        device_.begin_case(time_limit_);
        require_ok(device_.repeat(batch).answer);
        batch *= now() - before < std::min(longest_batch, time_limit_ / least_batches_in_limit) ? 2 : 1;
    }
    device_.begin_case(time_limit_);
    RunOutcome left = device_.unload();
    require_ok(left.answer);
    return left;
}

int64_t Stopwatch::count_runs_in(FreshRuns& runs, Seconds duration) {
    const auto start = now();
    int64_t count = 0;
    for (; now() - start < duration; ++count) {
        device_.begin_case(time_limit_);
        runs.run();
    }
    return std::max<int64_t>(count, 1);
}

Stopwatch::Sums Stopwatch::time_repetition(FreshRuns& runs, Timing& timing) {
    Sums sums;
    for (int64_t done = 0; done < timing.iterations; ++done) {
        device_.begin_case(time_limit_);
        const RunOutcome run = runs.run();
        sums.wall_seconds += run.wall_seconds;
        sums.device_seconds = sums.device_seconds >= 0 && has_device_time(run, runs.call())
                                  ? sums.device_seconds + run.device_seconds
                                  : -1;
        if (timing.impossible_device_time.empty()) {
            timing.impossible_device_time = why_device_time_is_impossible(run, runs.call());
        }
    }
    return sums;
}

}  // namespace assay::bench
