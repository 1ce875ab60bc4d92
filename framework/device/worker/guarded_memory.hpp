#pragma once

#include <span>

#include "assay/framework/device/device.hpp"

namespace assay {

/// The most that a device may ask for: a page.
inline constexpr size_t max_alignment = 4096;

/// Room for one allocation between two ranges of pages that fault when they are touched.
class GuardedMemory {
public:
    GuardedMemory() = default;
    GuardedMemory(GuardedMemory&& other) noexcept;
    ~GuardedMemory() { unmap(); }

    /// Copies `bytes` in, so that their `guarded` end is as near to a guard as `alignment` (at most a page)
    /// lets it be, with `slack` readable bytes behind them. Returns where they now start.
    uint8_t* place(std::span<const uint8_t> bytes, GuardedEnd guarded, size_t alignment, size_t slack);

    /// With the guards.
    std::span<const uint8_t> mapping() const { return mapping_; }
    void unmap();

private:
    void map(size_t usable);

    std::span<uint8_t> mapping_;
};

}  // namespace assay
