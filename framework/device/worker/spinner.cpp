#include "assay/framework/device/worker/spinner.hpp"

#include <poll.h>
#include <sched.h>

#include <algorithm>

namespace assay {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::nanoseconds longest_spin = 100us;
constexpr std::chrono::nanoseconds cost_of_waking = 20us;
constexpr std::chrono::nanoseconds largest_balance = 500us;
// One part in so many of all time may be wasted on finding out whether spinning pays again.
constexpr int allowance = 200;

}  // namespace

void Spinner::await_input(int descriptor) {
    const Clock::time_point start = Clock::now();
    balance_ = std::min(balance_ + (start - last_) / allowance, largest_balance);
    last_ = start;
    if (balance_ < longest_spin) {
        return;
    }
    pollfd input{descriptor, POLLIN, 0};
    while (poll(&input, 1, 0) == 0) {
        // The other side, or another job, may be waiting for this very core.
        sched_yield();
        if (const Clock::duration spent = Clock::now() - start; spent > longest_spin) {
            balance_ = std::max(balance_ - spent, -largest_balance);
            return;
        }
    }
    balance_ += cost_of_waking;
}

}  // namespace assay
