#pragma once

#include "assay/backends/cl/api.hpp"
#include "assay/backends/gpu/installed_drivers.hpp"

namespace assay::backends::cl {

/// The drivers that are registered with the loader, and have given none of its `platforms`.
std::vector<gpu::Dropout> drivers_without(const std::vector<cl_platform_id>& platforms);

}  // namespace assay::backends::cl
