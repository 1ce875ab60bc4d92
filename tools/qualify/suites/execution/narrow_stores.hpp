// Neighbouring items that each store a part of one word.
#pragma once

#include "assay/tools/qualify/suites/execution/kernel.hpp"

namespace assay::driver::execution {

/// By the row's columns `bits`, 8 or 16, and `neighbours`, which are "items" of one group or in other
/// "groups". GLSL has no such stores, so there they are an atomic and and an atomic or, as in the GLES
/// backend.
void check_narrow_stores(Session& session, const std::string& extension);

}  // namespace assay::driver::execution
