#pragma once

#include "assay/backends/common/convolution.hpp"
#include "assay/backends/neon/context.hpp"

namespace assay::neon {

/// For a convolution whose groups have one input channel each.
OperationPtr depthwise(Context& context, const backends::Convolution& plan);

}  // namespace assay::neon
