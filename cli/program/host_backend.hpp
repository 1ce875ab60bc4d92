// The backend of a program's own data cases.
#pragma once

#include <optional>

#include "assay/cli/options/backend_options.hpp"

namespace assay::cli {

/// Nothing if the program has no data cases.
std::optional<BackendChoice> host_choice(bool in_process);

/// If the program was started as the worker of that backend, serves, and returns the exit code.
std::optional<int> serve_as_host(int argc, const char* const* argv);

}  // namespace assay::cli
