// Counting along the axes of a tensor.
#pragma once

#include "assay/backends/common/rules.hpp"

namespace assay::backends {

/// An axis of `tensor` that may be negative, counted from the front. Throws plugin::Invalid.
int axis_from_front(int64_t axis, const Tensor& tensor);

/// The strides of a row-major tensor whose elements are `step` apart.
Dims dense_strides(const Dims& shape, int64_t step = 1);

}  // namespace assay::backends
