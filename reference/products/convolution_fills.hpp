#pragma once

#include "assay/framework/spec/fill.hpp"

namespace assay::reference {

/// The fills of a sum of products, arranged so that each holds for a convolution's windows and filters what
/// it holds for the lines of a matrix.
std::vector<Fill> convolution_fills(const Call& call, const Profile& profile);

}  // namespace assay::reference
