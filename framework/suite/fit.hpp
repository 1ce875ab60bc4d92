#pragma once

#include "assay/framework/suite/case.hpp"

namespace assay {

/// Gives a quantization to each quantized output that has none, from the values that the case's first fill
/// leads to. A guessed scale saturates every element or leaves them all at zero, and then anything passes.
void fit_outputs(Call& call, const Case& which, const Random& random);

}  // namespace assay
