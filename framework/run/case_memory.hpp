#pragma once

#include <cstddef>
#include <cstdint>

namespace assay {

class Case;

/// The bytes that a case adds at its peak, in the runner and a worker together, if it runs on so many
/// backends in turn. It mostly errs upwards, and takes device memory to be the host's. A case that has no
/// tensors to go by, or is broken, gets a flat amount.
uint64_t estimated_memory(const Case& which, size_t backends);

}  // namespace assay
