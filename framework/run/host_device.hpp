// The device that runs data cases: their bodies are in this program, so its worker is this program again.
#pragma once

#include "assay/framework/device/device.hpp"

namespace assay {

/// To this device a call is the name of a data case, with its seed. It answers `validate` by running the
/// body: invalid, with the failures as the reason, unless all went well.
std::unique_ptr<Device> open_host_device();

}  // namespace assay
