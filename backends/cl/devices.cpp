#include "assay/backends/cl/devices.hpp"

#include <CL/cl_ext.h>

#include <limits>

#include "assay/backends/cl/drivers.hpp"

namespace assay::backends::cl {
namespace {

/// Calls a clGet...IDs function, which returns `none` for an empty list.
template <class Id>
std::vector<Id> list(const char* name, cl_int none, auto function, auto... arguments) {
    cl_uint count = 0;
    const cl_int status = function(arguments..., 0, nullptr, &count);
    if (status != none) {
        check(status, name);
    }
    std::vector<Id> ids(status == none ? 0 : count);
    if (!ids.empty()) {
        check(function(arguments..., count, ids.data(), nullptr), name);
    }
    return ids;
}

/// The name includes the platform's, as two platforms may offer one device.
gpu::Candidate candidate_at(const Place& place) {
    const std::string platform = platform_text(place.platform, CL_PLATFORM_NAME);
    const auto type = device_info<cl_device_type>(place.device, CL_DEVICE_TYPE);
    return {device_info<std::string>(place.device, CL_DEVICE_NAME) + " (" +
                (platform == "Portable Computing Language" ? "PoCL" : platform) + ")",
            (type & CL_DEVICE_TYPE_CPU) != 0   ? gpu::Candidate::cpu
            : (type & CL_DEVICE_TYPE_GPU) != 0 ? gpu::Candidate::gpu
                                               : gpu::Candidate::accelerator};
}

using Found = std::vector<std::pair<gpu::Candidate, Place>>;

Found usable_devices(cl_platform_id platform) {
    Found found;
    for (auto* device : list<cl_device_id>("clGetDeviceIDs", CL_DEVICE_NOT_FOUND, clGetDeviceIDs, platform,
                                           cl_device_type{CL_DEVICE_TYPE_ALL})) {
        if (device_info<cl_bool>(device, CL_DEVICE_AVAILABLE) == CL_TRUE &&
            device_info<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == CL_TRUE) {
            found.emplace_back(candidate_at({platform, device}), Place{platform, device});
        }
    }
    return found;
}

/// Mesa installs both its platforms whatever the hardware, and rusticl has only the devices that it is told
/// to.
bool is_usually_empty(const std::string& platform) {
    return platform == "Clover" || (platform == "rusticl" && gpu::listed_in("RUSTICL_ENABLE").empty());
}

}  // namespace

size_t Devices::choose(std::string_view wanted) const {
    return gpu::choose_device(
        candidates, wanted,
        "no OpenCL device: install the GPU's driver, or pocl-opencl-icd to run on the CPU "
        "(PoCL also needs a cache folder that it can write, POCL_CACHE_DIR)",
        dropouts);
}

Devices find_devices() {
    const std::vector<cl_platform_id> platforms =
        list<cl_platform_id>("clGetPlatformIDs", CL_PLATFORM_NOT_FOUND_KHR, clGetPlatformIDs);
    Devices devices{.dropouts = drivers_without(platforms)};
    std::vector<gpu::Dropout> usually_empty;
    Found found;
    for (auto* platform : platforms) {
        const std::string name = platform_text(platform, CL_PLATFORM_NAME);
        try {
            const Found own = usable_devices(platform);
            found.insert(found.end(), own.begin(), own.end());
            if (own.empty()) {
                (is_usually_empty(name) ? usually_empty : devices.dropouts)
                    .push_back({"the platform '" + name + "' lists no usable device"});
            }
        } catch (const std::runtime_error& error) {
            devices.dropouts.push_back({"on the platform '" + name + "', " + error.what(), true});
        }
    }
    if (found.empty() && devices.dropouts.empty()) {
        devices.dropouts = usually_empty;
    }
    // The order of platforms varies, and an index must mean the same in every process.
    std::ranges::stable_sort(found, {},
                             [](const auto& entry) { return std::tie(entry.first.kind, entry.first.name); });
    for (const auto& [candidate, place] : found) {
        devices.candidates.push_back(candidate);
        devices.places.push_back(place);
    }
    return devices;
}

std::string platform_text(cl_platform_id platform, cl_platform_info what) {
    return query<std::string>("clGetPlatformInfo", clGetPlatformInfo, platform, what);
}

std::string driver_of(const Place& place) {
    return device_info<std::string>(place.device, CL_DRIVER_VERSION) + ", " +
           device_info<std::string>(place.device, CL_DEVICE_VERSION);
}

std::string profile_of(cl_device_id device) {
    if (device_info<std::string>(device, CL_DEVICE_PROFILE) != "EMBEDDED_PROFILE") {
        return "opencl";
    }
    const auto config = device_info<cl_device_fp_config>(device, CL_DEVICE_SINGLE_FP_CONFIG);
    return std::string("opencl div=3.5 sqrt=4 rsqrt=4 exp=4 expm1=4 log=4 log1p=4 f16_subnormals=flushed") +
           ((config & CL_FP_ROUND_TO_NEAREST) == 0 ? " rounding=open" : "") +
           ((config & CL_FP_INF_NAN) == 0 ? " non_finite=open" : "");
}

std::vector<size_t> item_sizes_of(cl_device_id device) {
    std::vector<size_t> sizes(std::max(device_info<cl_uint>(device, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS), 3U));
    check(clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizes.size() * sizeof(size_t), sizes.data(),
                          nullptr),
          "clGetDeviceInfo");
    return sizes;
}

gpu::Limits limits_of(cl_device_id device) {
    const auto group_size = static_cast<int64_t>(
        std::min(device_info<size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE), item_sizes_of(device)[0]));
    // A pointer, four strides and three scalars, with padding.
    constexpr size_t bytes_per_tensor = 64;
    return {.buffer_bytes = static_cast<int64_t>(device_info<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
            .memory_bytes = static_cast<int64_t>(device_info<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE)),
            .groups = std::numeric_limits<int32_t>::max() / std::max<int64_t>(group_size, 1),
            .group_size = group_size,
            .tensors = static_cast<int64_t>(device_info<size_t>(device, CL_DEVICE_MAX_PARAMETER_SIZE) /
                                            bytes_per_tensor),
            .local_bytes = static_cast<int64_t>(device_info<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE))};
}

}  // namespace assay::backends::cl
