// Carries a request to stop from a signal handler to every thread that works or waits.
#pragma once

#include <atomic>

namespace assay {

/// Thrown by whatever notices the request. The case in hand gets no result.
struct Interrupted {};

/// The signal that asked the run to stop, or 0. A signal handler may store to it.
inline std::atomic<int> interrupt_signal{0};

inline void throw_if_interrupted() {
    if (interrupt_signal != 0) {
        throw Interrupted{};
    }
}

}  // namespace assay
