// Presents a tensor's elements in the order that a library wants.
#pragma once

#include "assay/backends/common/axes.hpp"
#include "assay/backends/common/layout.hpp"
#include "assay/backends/common/lines.hpp"
#include "assay/backends/common/matrix_products.hpp"

namespace assay::backends {

struct View {
    Tensor tensor;
    Dims shape = tensor.shape();
    /// In elements.
    Dims strides = tensor.strides();

    /// An image as N, H, W, C.
    static View channels_last(const Tensor& image, Layout layout);
    /// The rows and columns, after as many axes of batches as make up `rank`.
    static View of(const Matrices& matrices, int rank = 2);
    /// The tensor's axes, with those that lie along a line moved to the end.
    static View of(const Tensor& tensor, const Lines& lines);
    /// A tensor with one element for each line, with the shape `lines.kept` whether or not it keeps every
    /// axis.
    static View kept(const Tensor& tensor, const Lines& lines);

    int rank() const { return static_cast<int>(shape.size()); }
    /// Axis i of the result is axis `order[i]` of this.
    View permuted(const Dims& order) const;
    /// The loops that walk axes [first, last).
    Loops along(int first, int last) const;
    bool is_dense() const;

    /// Only during a run. `dense` has room for every element of the view.
    void copy_to(void* dense) const;
    void copy_from(const void* dense) const;
};

}  // namespace assay::backends
