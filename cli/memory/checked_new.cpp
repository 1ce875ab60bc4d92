// Linux grants more memory than it has, and kills the process that uses it. So the program assay checks each
// large allocation itself, and a case that is too large ends in an error. Users' programs keep their
// allocator.
#include <algorithm>
#include <cstdlib>
#include <new>

#include "assay/cli/memory/capacity.hpp"

// A sanitizer needs its own operators.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define ASSAY_IS_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define ASSAY_IS_SANITIZED
#endif
#endif

#ifndef ASSAY_IS_SANITIZED

void* operator new(size_t size) {
    // Filling this much takes a hundred times as long as the check.
    constexpr size_t large = size_t{16} << 20;
    void* memory =
        size < large || assay::cli::has_room_for(size) ? std::malloc(std::max<size_t>(size, 1)) : nullptr;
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
