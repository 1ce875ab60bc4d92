#pragma once

#include "assay/framework/device/worker/plugin_device.hpp"

namespace assay {

/// May throw DeviceUnavailable.
using DeviceOpener = std::function<std::unique_ptr<Device>(const DeviceChoice&)>;

/// Makes this process a worker: answers the runner on standard input and output until it hangs up, and
/// returns the exit code. Call it once, from main(), before anything is printed.
int serve(const DeviceOpener& open = open_plugin_device);

}  // namespace assay
