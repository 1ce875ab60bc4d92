// How far a convolution by Winograd's minimal filtering may be off.
#pragma once

#include "assay/framework/spec/evaluation.hpp"

namespace assay::reference {

/// Widens `sums`, a convolution's output before its activation, to hold each Winograd form that the profile
/// allows for the call. There is none but for a float ConvolutionLayer without strides or dilations.
void admit_winograd(const Evaluation& given, Expected& sums);

}  // namespace assay::reference
