#include "assay/backends/common/lines.hpp"

#include <functional>
#include <numeric>

#include "assay/backends/common/axes.hpp"

namespace assay::backends {
namespace {

int64_t product_of(const Dims& sizes) {
    return std::accumulate(sizes.begin(), sizes.end(), int64_t{1}, std::multiplies<>());
}

}  // namespace

Lines::Lines(const Tensor& tensor, const Dims& axes) : kept(tensor.shape()), line(kept.size(), 1) {
    std::vector<bool> reduced(kept.size());
    for (const int64_t given : axes) {
        const int64_t axis = axis_from_front(given, tensor);
        require(!reduced[axis], "an axis is named twice");
        reduced[axis] = true;
        std::swap(kept[axis], line[axis]);
    }
    for (size_t axis = 0; axis < kept.size(); ++axis) {
        if (!reduced[axis]) {
            squeezed.push_back(kept[axis]);
        }
    }
}

Lines Lines::from(const Tensor& tensor, int64_t first) {
    Dims axes(tensor.rank() - axis_from_front(first, tensor));
    std::iota(axes.begin(), axes.end(), first);
    return {tensor, axes};
}

int64_t Lines::count() const {
    return product_of(kept);
}

int64_t Lines::length() const {
    return product_of(line);
}

}  // namespace assay::backends
