#pragma once

#include "assay/framework/device/device.hpp"

namespace assay {

/// What to open: see assay_options in plugin.h.
struct DeviceChoice {
    std::string plugin;
    std::string device;
    uint32_t threads = 1;
};

/// Loads a plug-in into this process and opens its device. Throws DeviceUnavailable.
/// As plugin.h promises, `validate` and `infer` first release the operator that is configured.
std::unique_ptr<Device> open_plugin_device(const DeviceChoice& choice);

}  // namespace assay
