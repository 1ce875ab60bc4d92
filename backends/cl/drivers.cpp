#include "assay/backends/cl/drivers.hpp"

#include <CL/cl_ext.h>
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

namespace assay::backends::cl {
namespace {

namespace fs = std::filesystem;

struct Driver {
    /// The file or the variable that names the library.
    std::string source;
    std::string library;
};

Driver driver_in(const fs::path& file) {
    Driver driver{file};
    std::getline(std::ifstream(file), driver.library);
    return driver;
}

std::string variable_or(const char* name, const std::string& otherwise) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0' ? value : otherwise;
}

/// Where ocl-icd looks. OCL_ICD_FILENAMES is for the loader of Khronos.
std::vector<Driver> registered_drivers() {
    std::vector<Driver> drivers;
    for (const std::string& library : gpu::listed_in("OCL_ICD_FILENAMES")) {
        drivers.push_back({"OCL_ICD_FILENAMES", library});
    }
    const fs::path folder = variable_or("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
    const fs::path chosen = variable_or("OCL_ICD_VENDORS", folder);
    if (fs::is_directory(chosen)) {
        std::ranges::transform(gpu::files_in(chosen, ".icd"), std::back_inserter(drivers), driver_in);
    } else if (chosen.extension() == ".icd") {
        const fs::path file =
            !chosen.has_parent_path() && fs::exists(folder / chosen) ? folder / chosen : chosen;
        if (fs::exists(file)) {
            drivers.push_back(driver_in(file));
        }
    } else if (fs::exists(chosen) || chosen.filename().string().find(".so") != std::string::npos) {
        drivers.push_back({"OCL_ICD_VENDORS", chosen});
    }
    return drivers;
}

/// Oclgrind, for one, is preloaded and takes the loader's place.
bool is_loader_in_use() {
    Dl_info provider{};
    return dladdr(reinterpret_cast<void*>(&clGetPlatformIDs), &provider) != 0 &&
           fs::path(provider.dli_fname).filename().string().starts_with("libOpenCL");
}

std::vector<cl_platform_id> platforms_of(void* library) {
    constexpr const char* name = "clIcdGetPlatformIDsKHR";
    const auto find =
        reinterpret_cast<void* (*)(const char*)>(dlsym(library, "clGetExtensionFunctionAddress"));
    void* found = find != nullptr ? find(name) : nullptr;
    const auto list =
        reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(found != nullptr ? found : dlsym(library, name));
    cl_uint count = 0;
    if (list == nullptr || list(0, nullptr, &count) != CL_SUCCESS || count == 0) {
        return {};
    }
    std::vector<cl_platform_id> platforms(count);
    list(count, platforms.data(), nullptr);
    return platforms;
}

}  // namespace

std::vector<gpu::Dropout> drivers_without(const std::vector<cl_platform_id>& platforms) {
    std::vector<gpu::Dropout> dropouts;
    for (const Driver& driver : is_loader_in_use() ? registered_drivers() : std::vector<Driver>()) {
        void* library = gpu::loaded_library(driver.library);
        if (library == nullptr) {
            gpu::add_dropout(dropouts, driver.source, driver.library);
        } else if (const std::vector<cl_platform_id> own = platforms_of(library);
                   std::ranges::find_first_of(own, platforms) == own.end()) {
            dropouts.push_back({"the driver of " + driver.source + " lists no platform"});
        }
    }
    return dropouts;
}

}  // namespace assay::backends::cl
