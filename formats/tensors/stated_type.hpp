// Giving the elements of a file the type and the quantization that its settings state.
#pragma once

#include "assay/formats/tensors/settings.hpp"
#include "assay/formats/tensors/tensor_file.hpp"

namespace assay::formats {

/// No value is ever rounded: reading an element that the stated type does not hold is an error. The scales
/// must be in `settings.scales`. Throws InputError.
TensorFile as_stated(TensorFile tensor, const Settings& settings);

}  // namespace assay::formats
