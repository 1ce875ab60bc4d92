#include "assay/backends/common/loops.hpp"

#include <functional>
#include <numeric>

namespace assay::backends {
namespace {

/// Whether, for every operand, one step of the innermost loop so far is a whole pass along `axis`.
bool continues(const Loops& loops, const Dims& shape, const std::vector<Dims>& strides, size_t axis) {
    for (size_t operand = 0; operand < strides.size(); ++operand) {
        if (loops.strides[operand].back() != strides[operand][axis] * shape[axis]) {
            return false;
        }
    }
    return true;
}

void add_loop(Loops& loops) {
    loops.sizes.push_back(1);
    for (Dims& steps : loops.strides) {
        steps.push_back(1);
    }
}

}  // namespace

Loops Loops::merge(const Dims& shape, const std::vector<Dims>& strides) {
    Loops loops{{}, std::vector<Dims>(strides.size())};
    add_loop(loops);
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] == 1) {
            continue;
        }
        if (loops.columns() > 1 && !continues(loops, shape, strides, axis)) {
            add_loop(loops);
        }
        loops.sizes.back() *= shape[axis];
        for (size_t operand = 0; operand < strides.size(); ++operand) {
            loops.strides[operand].back() = strides[operand][axis];
        }
    }
    return loops;
}

Loops Loops::over(const Dims& shape, const std::vector<Tensor>& tensors) {
    std::vector<Dims> strides;
    strides.reserve(tensors.size());
    for (const Tensor& tensor : tensors) {
        strides.push_back(broadcast_strides(tensor, shape));
    }
    return merge(shape, strides);
}

Loops Loops::along(const Tensor& tensor, int first, int last) {
    const auto part = [&](const Dims& all) { return Dims(all.begin() + first, all.begin() + last); };
    return merge(part(tensor.shape()), {part(tensor.strides())});
}

int64_t Loops::rows() const {
    return std::accumulate(sizes.begin(), sizes.end() - 1, int64_t{1}, std::multiplies<>());
}

int64_t Loops::row_offset(size_t operand, int64_t row) const {
    int64_t offset = 0;
    for (int loop = rank() - 2; loop >= 0; --loop) {
        offset += row % sizes[loop] * strides[operand][loop];
        row /= sizes[loop];
    }
    return offset;
}

int64_t offset_of(const Tensor& tensor, int axes, int64_t index) {
    int64_t offset = 0;
    for (int axis = axes - 1; axis >= 0; --axis) {
        offset += index % tensor.size(axis) * tensor.stride(axis);
        index /= tensor.size(axis);
    }
    return offset;
}

Dims strides_along(int rank, int axis, int64_t stride) {
    Dims strides(rank, 0);
    strides[axis] = stride;
    return strides;
}

}  // namespace assay::backends
