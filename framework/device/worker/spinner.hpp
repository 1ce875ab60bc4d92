#pragma once

#include <chrono>

namespace assay {

/// Waits briefly without sleeping. To wake an idle core takes longer than a small case's run does.
class Spinner {
public:
    /// Returns when `descriptor` can be read, or soon anyway. Where that has not paid, as with long runs or
    /// busy cores, it returns at once.
    void await_input(int descriptor);

private:
    using Clock = std::chrono::steady_clock;

    /// What spinning has saved, less what it has wasted.
    Clock::duration balance_{};
    Clock::time_point last_{};
};

}  // namespace assay
