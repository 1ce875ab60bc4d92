// The loaders of OpenCL and EGL pass over a driver that does not work, without a word. This finds such
// drivers, so that a run does not take another device in silence.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace assay::backends::gpu {

/// A driver that is installed and gives no device, or a device that cannot be used.
struct Dropout {
    std::string reason;
    /// Otherwise it may only lack its hardware, which is usual beside a GPU of another make.
    bool is_broken = false;
};

/// The files of a folder that end in `extension`, in order. None if there is no such folder.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder, std::string_view extension);

/// The parts of a variable between its colons. None if it is not set.
std::vector<std::string> listed_in(const char* variable);

/// The handle of a library if this process has loaded it, and otherwise null.
void* loaded_library(const std::string& library);

/// For a library that `source` names, and that the loader has not kept. One for 32-bit programs is no
/// dropout.
void add_dropout(std::vector<Dropout>& dropouts, const std::string& source, const std::string& library);

}  // namespace assay::backends::gpu
