#pragma once

#include <iosfwd>

#include "assay/framework/run/selection.hpp"

namespace assay::cli {

/// The types, parameters and tensors of each operator that the patterns let through: all that a name or a
/// case file may say. Throws InputError if there is none.
void write_operators(std::ostream& out, const Criteria& criteria);

}  // namespace assay::cli
