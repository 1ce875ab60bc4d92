// What `assay bench` is asked for, and what it finds.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace assay::bench {

/// The device's own timer, or the time that the backend's `run` takes in the worker.
enum class Clock { device, wall };

inline std::string_view to_string(Clock clock) {
    return clock == Clock::device ? "device" : "wall";
}

struct Settings {
    /// How long each repetition, and the warm-up before it, go on, in real time.
    double min_seconds = 0.1;
    int repetitions = 3;
    /// Nothing for the device's if there is one.
    std::optional<Clock> clock;
    /// Otherwise a case is judged only on the fill that it is timed on.
    bool all_fills = true;
    /// Unless it is empty, processes that name the same file use the device in turn.
    std::string lock_file;
};

/// Of one run of an operator.
struct Work {
    /// Two for each multiply-add; 0 for an operator whose specification counts none.
    double operations = 0;
    /// Of all its tensors.
    double bytes = 0;
};

/// What Google Benchmark reported.
struct LibraryRuns;

struct Timing {
    std::string name;
    Clock clock = Clock::wall;
    Work work;
    /// In each repetition.
    int64_t iterations = 0;
    /// Of one run: the median over the repetitions.
    double seconds = 0;
    /// Their standard deviation as a share of their mean, if there are several.
    std::optional<double> variation;
    std::shared_ptr<const LibraryRuns> runs;
    /// What was wrong with the first device time that could not be believed, if there was one.
    std::string impossible_device_time;
};

}  // namespace assay::bench
