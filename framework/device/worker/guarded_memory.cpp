#include "assay/framework/device/worker/guarded_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

namespace assay {
namespace {

// Wide enough to catch a kernel that is a whole row out. It costs only addresses.
constexpr size_t guard_size = size_t{256} << 10;
// A NaN in every float type.
constexpr uint8_t filler = 0xFF;

size_t whole_pages(size_t size) {
    static const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
    return (std::max<size_t>(size, 1) + page - 1) / page * page;
}

}  // namespace

GuardedMemory::GuardedMemory(GuardedMemory&& other) noexcept : mapping_(std::exchange(other.mapping_, {})) {}

// Only a mapping of just the right size is reused, and all of it is rewritten, so that what a stray access
// finds does not depend on the cases that came before.
uint8_t* GuardedMemory::place(std::span<const uint8_t> bytes, GuardedEnd guarded, size_t alignment,
                              size_t slack) {
    const size_t usable = whole_pages(bytes.size() + slack);
    if (mapping_.size() != usable + 2 * guard_size) {
        map(usable);
    }
    uint8_t* const front = mapping_.data() + guard_size;
    const size_t spare = usable - bytes.size() - slack;
    uint8_t* const start = guarded == GuardedEnd::front ? front : front + spare / alignment * alignment;
    std::fill(front, start, filler);
    std::fill(std::copy(bytes.begin(), bytes.end(), start), front + usable, filler);
    return start;
}

void GuardedMemory::map(size_t usable) {
    unmap();
    const size_t size = usable + 2 * guard_size;
    void* const address = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (address != MAP_FAILED) {
        mapping_ = {static_cast<uint8_t*>(address), size};
        if (mprotect(mapping_.data() + guard_size, usable, PROT_READ | PROT_WRITE) == 0) {
            return;
        }
    }
    const int error = errno;
    unmap();
    throw std::system_error(error, std::generic_category(),
                            "cannot map " + std::to_string(usable) + " bytes");
}

void GuardedMemory::unmap() {
    if (!mapping_.empty()) {
        munmap(mapping_.data(), mapping_.size());
        mapping_ = {};
    }
}

}  // namespace assay
