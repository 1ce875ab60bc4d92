#include "assay/cli/program/signals.hpp"

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "assay/framework/core/interrupt.hpp"

namespace assay::cli {
namespace {

/// timeout(1) and CI servers signal a process and then its group, so a quick repeat is not impatience.
constexpr long long patience_ms = 2000;

std::atomic<long long> first_signal_ms{0};

void on_signal(int signal) {
    timespec now{};
    clock_gettime(CLOCK_MONOTONIC, &now);
    const long long now_ms = now.tv_sec * 1000LL + now.tv_nsec / 1'000'000;
    long long first_ms = 0;
    if (first_signal_ms.compare_exchange_strong(first_ms, now_ms)) {
        interrupt_signal = signal;
    } else if (now_ms - first_ms >= patience_ms) {
        end_by_signal(signal);
    }
}

}  // namespace

void defer_signals() {
    struct sigaction action {};
    action.sa_handler = on_signal;
    action.sa_flags = SA_RESTART;
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);

    struct sigaction hangup {};
    sigaction(SIGHUP, nullptr, &hangup);
    const bool under_nohup = hangup.sa_handler == SIG_IGN;
    if (!under_nohup) {
        sigaction(SIGHUP, &action, nullptr);
    }
}

std::string interruption_text() {
    return std::string("interrupted by SIG") + sigabbrev_np(interrupt_signal);
}

void end_by_signal(int signal) {
    std::signal(signal, SIG_DFL);
    sigset_t just_this;
    sigemptyset(&just_this);
    sigaddset(&just_this, signal);
    pthread_sigmask(SIG_UNBLOCK, &just_this, nullptr);
    std::raise(signal);
    // The first process of a container does not die of its own signals.
    std::_Exit(128 + signal);
}

}  // namespace assay::cli
