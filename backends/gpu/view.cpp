#include "assay/backends/gpu/view.hpp"

#include <functional>
#include <numeric>

#include "assay/backends/common/axes.hpp"
#include "assay/backends/common/loops.hpp"

namespace assay::backends::gpu {

View::View(size_t in_buffer, assay_type of_type, const Dims& dense_shape)
    : buffer(in_buffer), type(of_type), shape(dense_shape), strides(dense_strides(dense_shape)) {}

View::View(const Tensor& tensor)
    : buffer(tensor.buffer()),
      type(tensor.type()),
      shape(tensor.shape()),
      strides(tensor.strides()),
      offset(static_cast<int64_t>(tensor.offset()) / tensor.element_size()) {
    if (tensor.is_quantized() && type != ASSAY_QSYMM8_PER_CHANNEL) {
        scale = tensor.scale();
        zero_point = tensor.zero_point();
    }
}

int64_t View::element_size() const {
    assay_tensor typed{.type = type};
    return Tensor(&typed).element_size();
}

int64_t View::end() const {
    int64_t last = offset;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        last += (shape[axis] - 1) * std::max<int64_t>(strides[axis], 0);
    }
    return last + 1;
}

View View::walked(const Dims& new_shape, const Dims& new_strides) const {
    View view = *this;
    view.shape = new_shape;
    view.strides = new_strides;
    return view;
}

View View::reshaped(const Dims& new_shape) const {
    return walked(new_shape, dense_strides(new_shape));
}

View View::broadcast(const Dims& new_shape) const {
    Dims steps(new_shape.size() - shape.size(), 0);
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        steps.push_back(shape[axis] == 1 ? 0 : strides[axis]);
    }
    return walked(new_shape, steps);
}

View View::along(int rank, int axis) const {
    Dims sizes(rank, 1);
    sizes[axis] = shape[0];
    return walked(sizes, strides_along(rank, axis, strides[0]));
}

View View::transposed() const {
    View view = *this;
    std::iter_swap(view.shape.rbegin(), view.shape.rbegin() + 1);
    std::iter_swap(view.strides.rbegin(), view.strides.rbegin() + 1);
    return view;
}

View View::slice(size_t axis, int64_t first, int64_t count) const {
    View view = *this;
    view.offset += first * strides[axis];
    view.shape[axis] = count;
    return view;
}

int64_t element_count(const Dims& shape) {
    return std::accumulate(shape.begin(), shape.end(), int64_t{1}, std::multiplies<>());
}

}  // namespace assay::backends::gpu
