// Lets several programs use one device in turn.
#pragma once

#include <string>

#include "assay/framework/device/worker/file_descriptor.hpp"

namespace assay::bench {

/// Creates the file if need be. Throws InputError.
FileDescriptor open_lock(const std::string& path);

/// Waits until no other process has a turn with that file, and keeps it until the descriptor is closed.
/// Throws Interrupted or InputError.
FileDescriptor take_turn(const std::string& path);

}  // namespace assay::bench
