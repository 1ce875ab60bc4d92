#include "assay/backends/gpu/installed_drivers.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

namespace assay::backends::gpu {

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder, std::string_view extension) {
    std::vector<std::filesystem::path> files;
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (entry.path().extension() == extension) {
            files.push_back(entry.path());
        }
    }
    if (error == std::errc::permission_denied) {
        throw std::system_error(error, "cannot list the drivers in " + folder.string());
    }
    std::ranges::sort(files);
    return files;
}

std::vector<std::string> listed_in(const char* variable) {
    const char* value = std::getenv(variable);
    std::istringstream list(value != nullptr ? value : "");
    std::vector<std::string> parts;
    for (std::string part; std::getline(list, part, ':');) {
        if (!part.empty()) {
            parts.push_back(part);
        }
    }
    return parts;
}

void* loaded_library(const std::string& library) {
    return library.empty() ? nullptr : dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD);
}

void add_dropout(std::vector<Dropout>& dropouts, const std::string& source, const std::string& library) {
    if (library.empty()) {
        dropouts.push_back({source + " cannot be read, or names no library", true});
    } else if (dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr) {
        dropouts.push_back({"the loader does not take " + library + ", the driver of " + source});
    } else if (const std::string error = dlerror(); !error.starts_with(library + ": wrong ELF class")) {
        dropouts.push_back({"the driver of " + source + " does not load: " + error, true});
    }
}

}  // namespace assay::backends::gpu
