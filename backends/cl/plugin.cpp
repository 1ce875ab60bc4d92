#include "assay/backends/cl/operation.hpp"

namespace assay::backends::cl {
namespace {

class Device : public gpu::Device {
public:
    Device(const assay_options& options, assay_device_info& info) {
        const Devices devices = find_devices();
        const size_t chosen = gpu::choose_device(devices.candidates, options.device,
                                                 "no OpenCL device: install the GPU's driver, or "
                                                 "pocl-opencl-icd to run on the CPU (PoCL also needs a "
                                                 "cache folder that it can write, POCL_CACHE_DIR)");
        const Place& place = devices.places[chosen];
        context_ = std::make_unique<Context>(place);
        describe(info, devices.candidates[chosen].name, driver_of(place), "opencl", limits_of(place.device));
    }

    static std::vector<std::string> names() { return gpu::names_of(find_devices().candidates); }

    std::unique_ptr<plugin::DeviceOperation> configure(const Call& call) {
        return make_operation(*context_, plan(call));
    }

private:
    std::unique_ptr<Context> context_;
};

}  // namespace
}  // namespace assay::backends::cl

const assay_backend* assay_plugin() {
    return assay::plugin::backend_of<assay::backends::cl::Device>("CL");
}
