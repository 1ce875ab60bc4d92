// Values as spreadsheets and scripts write them: 16.0, 0,5 and [3, 7].
#pragma once

#include "assay/framework/spec/parameter.hpp"

namespace assay::formats {

/// The one spelling of a parameter's value. Throws InputError that names what is allowed.
Value read_value(const Parameter& parameter, const std::string& text);

/// The same for a column ROLE.PROPERTY.
Value read_change(const std::string& column, const std::string& text);

}  // namespace assay::formats
