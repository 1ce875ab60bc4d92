// The types and features that a backend must say it knows before it is sent them. See assay_backend::knows.
#pragma once

#include "assay/framework/check/check_result.hpp"

namespace assay {

/// A word that the call needs and the device lacks, if there is one.
std::optional<std::string> unknown_word(const Call& call, const DeviceInfo& device);
/// The same for any call of this type.
std::optional<std::string> unknown_word(DataType type, const DeviceInfo& device);

/// Skips a check for lack of this word, which every gate accepts.
void skip_for_unknown(const std::string& word, CheckResult& result);

/// DeviceInfo::knows for a device that can be sent any call.
std::string every_word();

}  // namespace assay
