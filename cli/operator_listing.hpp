#pragma once

#include <iosfwd>

namespace assay::cli {

/// Every operator's types, parameters and tensors: all that a name or a case file may say.
void write_operators(std::ostream& out);

}  // namespace assay::cli
