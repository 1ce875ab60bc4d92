#pragma once

#include "assay/backends/cl/api.hpp"
#include "assay/backends/gpu/device.hpp"

namespace assay::backends::cl {

struct Place {
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
};

/// The usable devices of all platforms. The first two lists are in one order.
struct Devices {
    std::vector<gpu::Candidate> candidates;
    std::vector<Place> places;
    std::vector<gpu::Dropout> dropouts;

    /// As gpu::choose_device.
    size_t choose(std::string_view wanted) const;
};

Devices find_devices();

std::string platform_text(cl_platform_id platform, cl_platform_info what);
std::string driver_of(const Place& place);
/// The precision profile that its specification allows the device.
std::string profile_of(cl_device_id device);
/// The most items of a work group along each axis, of which there are at least three.
std::vector<size_t> item_sizes_of(cl_device_id device);
gpu::Limits limits_of(cl_device_id device);

}  // namespace assay::backends::cl
