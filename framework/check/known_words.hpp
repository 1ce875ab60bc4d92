// The types and features that a backend must say it knows before it is sent them. See assay_backend::knows.
#pragma once

#include "assay/framework/device/device.hpp"

namespace assay {

/// A word that the call needs and the device lacks, if there is one.
std::optional<std::string> unknown_word(const Call& call, const DeviceInfo& device);

/// DeviceInfo::knows for a device that can be sent any call.
std::string every_word();

}  // namespace assay
