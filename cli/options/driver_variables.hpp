// The part of the environment that a command must repeat to run the same code on the same device.
#pragma once

#include <string_view>

namespace assay::cli {

/// Whether a variable steers the dynamic loader, a driver or a library of kernels, and cannot hold a secret.
/// These are copied into reports.
bool belongs_in_rerun(std::string_view name, std::string_view value);

}  // namespace assay::cli
