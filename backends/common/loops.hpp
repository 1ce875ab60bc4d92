// Turns an elementwise walk over several tensors into as few nested loops as their strides allow.
#pragma once

#include "assay/backends/common/rules.hpp"

namespace assay::backends {

/// Nested loops, outermost first. There is at least one, and only a sole loop can have the size 1.
struct Loops {
    Dims sizes;
    /// For each operand, its step in elements in each loop: 0 where it is repeated.
    std::vector<Dims> strides;

    /// Walks `shape` in row-major order. Each of `strides` is one operand's, with the rank of `shape`.
    static Loops merge(const Dims& shape, const std::vector<Dims>& strides);
    /// Walks `shape`, to which each of `tensors` broadcasts.
    static Loops over(const Dims& shape, const std::vector<Tensor>& tensors);
    /// Walks axes [first, last) of one tensor.
    static Loops along(const Tensor& tensor, int first, int last);

    int rank() const { return static_cast<int>(sizes.size()); }
    /// The size of the innermost loop.
    int64_t columns() const { return sizes.back(); }
    /// How often the innermost loop runs.
    int64_t rows() const;
    /// Elements from an operand's first to the start of a row.
    int64_t row_offset(size_t operand, int64_t row) const;
};

/// Elements from the first of `tensor` to the position that is number `index` over its outermost `axes` axes.
int64_t offset_of(const Tensor& tensor, int axes, int64_t index);

/// The strides of a vector that lies along one axis of a tensor of this rank, and is repeated along the rest.
Dims strides_along(int rank, int axis, int64_t stride);

}  // namespace assay::backends
