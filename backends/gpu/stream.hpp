// Kernels that pass once over their tensors, and so wait for memory.
#pragma once

#include "assay/backends/gpu/job.hpp"

namespace assay::backends::gpu {

/// Whether a pass over this many elements repays a program of its own.
bool is_large(const Job& job, int64_t elements);

/// Runs at least `items` items, of which neighbours take neighbouring memory. Each takes `spans` spans of
/// every tensor, which begin at multiples of four along its last axis. What it loads from an empty span,
/// as all are for items beyond the last, may be anything.
void launch_stream(Job& job, Kernel kernel, int64_t items, int64_t spans = 1);

}  // namespace assay::backends::gpu
