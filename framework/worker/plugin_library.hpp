#pragma once

#include <string>
#include <vector>

#include "assay/plugin.h"

namespace assay {

/// Loads a plug-in for the rest of this process's life, and checks its table of functions. In the copy that
/// is returned, a function that is newer than the plug-in is null. Throws DeviceUnavailable.
assay_backend load_plugin(const std::string& path);

/// Empty if the plug-in does not name its devices.
std::vector<std::string> list_devices(const assay_backend& backend);

/// Also reads a text that a plug-in has left without its final zero.
std::string to_string(const assay_text& text);

}  // namespace assay
