#include "assay/framework/check/timed_runs.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace assay {
namespace {

/// A single boolean is the same in two draws half of the time.
constexpr uint64_t most_draws_compared = 32;

/// The device and the host each have their own oscillator.
constexpr double most_clock_ratio = 1.01;
// Each is many times better than any device.
constexpr double least_seconds = 1e-8;
constexpr double most_bytes_per_second = 1e14;

}  // namespace

bool draws_differ(const Fill& fill, const Call& call, const Random& random) {
    const std::vector<Tensor> first = fill.draw(call, random, 0);
    const auto is_same = [](const Tensor& one, const Tensor& other) { return one.bytes() == other.bytes(); };
    for (uint64_t draw = 1; draw < most_draws_compared; ++draw) {
        if (!std::ranges::equal(first, fill.draw(call, random, draw), is_same)) {
            return true;
        }
    }
    return false;
}

std::string why_device_time_is_impossible(const RunOutcome& run, const Call& call) {
    if (!(run.device_seconds >= 0)) {
        return {};
    }
    if (run.device_seconds > most_clock_ratio * run.wall_seconds) {
        return fmt::format("the backend gives a device time of {:.3g} s for a run that took {:.3g} s in all",
                           run.device_seconds, run.wall_seconds);
    }
    double bytes = 0;
    for (const Operand& output : call.outputs()) {
        bytes += static_cast<double>(output.count() * output.element_size());
    }
    if (run.device_seconds < std::max(least_seconds, bytes / most_bytes_per_second)) {
        return fmt::format("the backend gives a device time of {:.3g} s, in which no device writes {} bytes",
                           run.device_seconds, bytes);
    }
    return {};
}

bool has_device_time(const RunOutcome& run, const Call& call) {
    return run.device_seconds >= 0 && why_device_time_is_impossible(run, call).empty();
}

}  // namespace assay
