// Calls the functions of plugin_script.h.
#pragma once

#include "assay/framework/device/device.hpp"
#include "assay/framework/device/script.hpp"

namespace assay {

// These do for a plug-in's device what the functions of Device say. `table` has no functions if the plug-in
// has none.

Answer ask_properties(const assay_scripts& table, void* device, std::vector<Property>& properties);
Answer run_script(const assay_scripts& table, void* device, const Script& script,
                  std::vector<Bytes>& results);

}  // namespace assay
