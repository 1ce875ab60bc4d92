#pragma once

#include "assay/framework/spec/value.hpp"

namespace assay {

/// The one spelling of the value in a column ROLE.PROPERTY. Throws InputError.
Value canonical_change(const std::string& column, const Value& given);

}  // namespace assay
