// Linux grants more memory than it has, and kills the process that uses it. So the program assay checks each
// large allocation itself, and a case that is too large ends in an error. Users' programs keep their
// allocator.
#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <new>

#include "assay/cli/program/environment.hpp"

// A sanitizer needs its own operators.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define ASSAY_IS_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define ASSAY_IS_SANITIZED
#endif
#endif

#ifndef ASSAY_IS_SANITIZED

namespace {

/// From a line such as "SwapTotal:  8000 kB". 0 if there is none.
uint64_t bytes_in(const char* file, std::string_view key) {
    std::ifstream in(file);
    for (std::string word; in >> word && word != key;) {
    }
    uint64_t kibibytes = 0;
    in >> kibibytes;
    return kibibytes << 10;
}

/// An eighth is left to the workers.
bool has_room_for(uint64_t bytes) {
    static const uint64_t most =
        (assay::cli::usable_memory() + bytes_in("/proc/meminfo", "SwapTotal:")) / 8 * 7;
    const uint64_t used =
        bytes_in("/proc/self/status", "RssAnon:") + bytes_in("/proc/self/status", "VmSwap:");
    return bytes <= most - std::min(used, most);
}

}  // namespace

void* operator new(size_t size) {
    // Filling this much takes a hundred times as long as the check.
    constexpr size_t large = size_t{16} << 20;
    void* memory = size < large || has_room_for(size) ? std::malloc(std::max<size_t>(size, 1)) : nullptr;
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    return memory;
}

void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return std::malloc(std::max<size_t>(size, 1));
}

void operator delete(void* memory) noexcept {
    std::free(memory);
}

void operator delete(void* memory, size_t /*size*/) noexcept {
    std::free(memory);
}

#endif
