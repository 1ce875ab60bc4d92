// XNNPACK has kernels for several instruction sets of x86-64, and takes the widest that the processor has.
#pragma once

#include <string>
#include <vector>

namespace assay::backends::xnnpack {

/// A device for each set that the processor has, widest first. On other architectures there is one device.
std::vector<std::string> device_names();

/// Makes XNNPACK take the kernels of that device. It must come before the process's first xnn_initialize.
void hold_to_device(size_t position);

}  // namespace assay::backends::xnnpack
