// A probe as a C program that needs nothing but the vendor's API.
#pragma once

#include <map>

#include "assay/tools/qualify/session/session.hpp"

namespace assay::driver {

/// It exits with 1 if the defect shows, with 0 if not, and with 2 if it finds no device. `device` is the part
/// of a name that it looks for by default, and `story` any text, for its first comment. Empty if the probe
/// would need more than a megabyte.
std::string standalone_program(const Probe& probe, Language language, const std::string& device,
                               const std::string& story);

/// The files of standalone/, by name. The build writes this function.
const std::map<std::string_view, std::string_view>& standalone_parts();

}  // namespace assay::driver
