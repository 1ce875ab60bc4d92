#pragma once

#include "assay/backends/common/rules.hpp"

namespace assay::backends::gpu {

/// Elements of a buffer on the device: a tensor of the call, scratch memory or a constant.
struct View {
    size_t buffer = 0;
    assay_type type = ASSAY_F32;
    Dims shape;
    Dims strides;
    /// In elements, like the strides.
    int64_t offset = 0;
    /// 1 and 0 unless the whole tensor shares one quantization.
    float scale = 1;
    int32_t zero_point = 0;

    View(size_t in_buffer, assay_type of_type, const Dims& dense_shape);
    View(const Tensor& tensor);  // NOLINT(google-explicit-constructor): every tensor is a view.

    int64_t element_size() const;
    /// Elements from the start of the buffer to the end of the view.
    int64_t end() const;

    /// The same memory, walked in another way.
    View walked(const Dims& new_shape, const Dims& new_strides) const;
    /// Only for a dense view.
    View reshaped(const Dims& new_shape) const;
    /// As in NumPy.
    View broadcast(const Dims& new_shape) const;
    /// This vector, lying along one axis of a tensor of this rank.
    View along(int rank, int axis) const;
    /// The innermost two axes exchanged.
    View transposed() const;
    /// `count` positions from `first` along an axis.
    View slice(size_t axis, int64_t first, int64_t count) const;
};

int64_t element_count(const Dims& shape);

}  // namespace assay::backends::gpu
