#include "assay/backends/common/axes.hpp"

#include <functional>
#include <numeric>

namespace assay::backends {

int axis_from_front(int64_t axis, const Tensor& tensor) {
    require(axis >= -tensor.rank() && axis < tensor.rank(),
            tensor.role() + " has no axis " + std::to_string(axis));
    return static_cast<int>(axis < 0 ? axis + tensor.rank() : axis);
}

Dims dense_strides(const Dims& shape, int64_t step) {
    Dims strides(shape.size());
    std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), step, std::multiplies<>());
    return strides;
}

}  // namespace assay::backends
