#pragma once

#include "assay/backends/cl/context.hpp"

namespace assay::backends::cl {

/// Allocates a job's buffers, and gives each launch a kernel object with its arguments set.
std::unique_ptr<plugin::DeviceOperation> make_operation(Context& context, gpu::Job job);

}  // namespace assay::backends::cl
