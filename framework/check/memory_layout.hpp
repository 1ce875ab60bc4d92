// Chooses where each tensor of a call lies in memory.
#pragma once

#include "assay/framework/device/device.hpp"

namespace assay {

enum class MemoryLayout {
    banded,   ///< Dense, between guard bands.
    offset,   ///< The same, but no better aligned than the backend demands.
    padded,   ///< The same, with a gap after each row, each plane, and so on.
    strided,  ///< The same, with gaps between the elements of a row as well.
    tight,  ///< Dense, filling its allocation, so that guard pages and memory checkers see the least overrun.
};

/// In the order of the enumerators.
const std::vector<std::string>& memory_layout_names();
/// Throws InputError.
MemoryLayout parse_memory_layout(const std::string& name);

/// Sets the placements and the buffer sizes. A backend that takes no strides gets no gaps.
void lay_out(Call& call, MemoryLayout layout, const DeviceInfo& device);

}  // namespace assay
