#include "assay/backends/gles/drivers.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iomanip>

namespace assay::backends::gles {
namespace {

namespace fs = std::filesystem;

/// Where libglvnd looks.
std::vector<fs::path> vendor_files() {
    std::vector<fs::path> files;
    if (constexpr const char* named = "__EGL_VENDOR_LIBRARY_FILENAMES"; std::getenv(named) != nullptr) {
        std::ranges::copy_if(gpu::listed_in(named), std::back_inserter(files),
                             [](const std::string& file) { return fs::exists(file); });
        return files;
    }
    constexpr const char* chosen = "__EGL_VENDOR_LIBRARY_DIRS";
    const std::vector<std::string> usual{"/etc/glvnd/egl_vendor.d", "/usr/share/glvnd/egl_vendor.d"};
    for (const std::string& folder : std::getenv(chosen) != nullptr ? gpu::listed_in(chosen) : usual) {
        std::ranges::copy(gpu::files_in(folder, ".json"), std::back_inserter(files));
    }
    return files;
}

/// The text that follows the key "library_path".
std::string library_in(const fs::path& file) {
    std::ifstream in(file);
    for (std::string part; std::getline(in, part, '"') && part != "library_path";) {
    }
    char colon = 0;
    std::string library;
    in >> colon >> std::quoted(library);
    return library;
}

}  // namespace

std::vector<gpu::Dropout> drivers_without(const std::vector<gpu::Candidate>& devices) {
    const bool has_only_software = std::ranges::all_of(devices, &gpu::Candidate::is_software);
    std::vector<gpu::Dropout> dropouts;
    for (const fs::path& file : vendor_files()) {
        const std::string library = library_in(file);
        const bool is_beside_file = fs::path(library).has_parent_path() &&
                                    gpu::loaded_library(file.parent_path() / library) != nullptr;
        if (!is_beside_file && gpu::loaded_library(library) == nullptr) {
            gpu::add_dropout(dropouts, file, library);
        } else if (devices.empty() ||
                   (has_only_software && !fs::path(library).filename().string().starts_with("libEGL_mesa"))) {
            dropouts.push_back({"the driver of " + file.string() + " gives no device"});
        }
    }
    return dropouts;
}

}  // namespace assay::backends::gles
