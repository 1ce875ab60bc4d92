// The tests that check data of their own. Their bodies are in this program, so their worker is this program
// again.
#pragma once

#include "assay/framework/device/device.hpp"

namespace assay {

/// The device that runs their bodies, and no operator.
std::unique_ptr<Device> open_host_device();

}  // namespace assay
