#include "assay/framework/device/worker/fault_report.hpp"

#include <sys/uio.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <csignal>

#include "assay/framework/device/worker/channel.hpp"

namespace assay {
namespace {

constexpr uintptr_t null_page_size = 4096;

std::atomic<const std::span<const WatchedTensor>*> watched{nullptr};
int report_descriptor = -1;
struct sigaction former_segv;
struct sigaction former_bus;

// A signal handler may not allocate.
class FixedText {
public:
    FixedText& operator<<(std::string_view text) {
        size_ += text.copy(letters_.data() + size_, letters_.size() - size_);
        return *this;
    }
    FixedText& operator<<(size_t number) {
        std::array<char, 20> digits{};
        const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
        return *this << std::string_view(digits.data(), end - digits.data());
    }
    iovec part() { return {letters_.data(), size_}; }

private:
    std::array<char, 256> letters_{};
    size_t size_ = 0;
};

uintptr_t start_of(std::span<const uint8_t> range) {
    return reinterpret_cast<uintptr_t>(range.data());
}

// The width of the access is not known, so this counts to the far end of the element that was touched.
size_t distance(const WatchedTensor& tensor, uintptr_t address) {
    const uintptr_t start = start_of(tensor.bytes);
    const size_t bytes = address < start ? start - address : address + 1 - start - tensor.bytes.size();
    return (bytes + tensor.element_size - 1) / tensor.element_size * tensor.element_size;
}

const WatchedTensor* nearest_tensor(uintptr_t address) {
    const std::span<const WatchedTensor>* tensors = watched;
    if (tensors == nullptr) {
        return nullptr;
    }
    const auto holds = [&](std::span<const uint8_t> range) {
        return address - start_of(range) < range.size();
    };
    const WatchedTensor* nearest = nullptr;
    for (const WatchedTensor& tensor : *tensors) {
        if (holds(tensor.mapping) && !holds(tensor.bytes) &&
            (nearest == nullptr || distance(tensor, address) < distance(*nearest, address))) {
            nearest = &tensor;
        }
    }
    return nearest;
}

void report(const siginfo_t& fault) {
    const auto address = reinterpret_cast<uintptr_t>(fault.si_addr);
    FixedText text;
    if (const WatchedTensor* tensor = nearest_tensor(address)) {
        const size_t bytes = distance(*tensor, address);
        text << "access " << bytes << (bytes == 1 ? " byte " : " bytes ")
             << (address < start_of(tensor->bytes) ? "before the start of '" : "past the end of '")
             << tensor->role << "'";
    } else if (fault.si_signo == SIGSEGV && fault.si_code == SEGV_MAPERR && address < null_page_size) {
        text << "access through a null pointer";
    } else {
        return;
    }
    // One short write, so that threads which fault together do not mix their frames.
    FrameHeader header = frame_header(FrameKind::fault, text.part().iov_len);
    const std::array<iovec, 2> parts{iovec{header.data(), header.size()}, text.part()};
    [[maybe_unused]] const ssize_t written = writev(report_descriptor, parts.data(), parts.size());
}

void on_fault(int signal, siginfo_t* fault, void* /*context*/) {
    const bool from_an_access = fault->si_code > 0;
    if (from_an_access) {
        report(*fault);
    }
    sigaction(signal, signal == SIGSEGV ? &former_segv : &former_bus, nullptr);
    // An access is tried again on return, and faults again. A signal that was sent must be sent again.
    if (!from_an_access) {
        static_cast<void>(raise(signal));
    }
}

}  // namespace

FaultWatch::FaultWatch(std::span<const WatchedTensor> tensors) : tensors_(tensors) {
    watched = &tensors_;
}

FaultWatch::~FaultWatch() {
    watched = nullptr;
}

void report_faults_to(int descriptor) {
    report_descriptor = descriptor;
    struct sigaction action {};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &former_segv);
    sigaction(SIGBUS, &action, &former_bus);
}

}  // namespace assay
