#pragma once

#include <cstdint>

namespace assay::cli {

/// Whether this process, with so many more bytes, stays within 7/8 of what its machine or container has, swap
/// included. The rest is for the workers. True where the system does not tell.
bool has_room_for(uint64_t bytes);

}  // namespace assay::cli
