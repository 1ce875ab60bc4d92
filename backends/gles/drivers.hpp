#pragma once

#include "assay/backends/gpu/device.hpp"

namespace assay::backends::gles {

/// The drivers that are registered with libglvnd, and have given none of the `devices` that it has listed.
/// EGL does not say whose a device is, so one that loads is found only if all devices are Mesa's software.
std::vector<gpu::Dropout> drivers_without(const std::vector<gpu::Candidate>& devices);

}  // namespace assay::backends::gles
