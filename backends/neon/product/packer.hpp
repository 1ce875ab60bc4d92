#pragma once

#include <memory>

#include "assay/backends/neon/product/kernel.hpp"
#include "assay/plugin_call.hpp"

namespace assay::neon {

/// A right operand in memory. Strides are in elements.
struct Matrix {
    const void* data;
    int64_t depth_stride;
    int64_t column_stride;
};

/// Converts the elements of one tensor to what a kernel multiplies, in the layout of kernel.hpp.
/// Whatever it adds as padding is zero.
class Packer {
public:
    static std::unique_ptr<Packer> create(const plugin::Tensor& tensor, Packed packed);
    virtual ~Packer() = default;

    /// Of a packed element.
    virtual int64_t element_bytes() const = 0;
    /// The packed value that stands for a real 0. Only Packed::s8 has no room to subtract it.
    virtual int32_t zero_point() const = 0;

    /// Writes `count` elements, and padding to the end of a vector.
    virtual void pack_run(const void* elements, int64_t stride, int64_t count, std::byte* to) const = 0;
    /// Writes the panel of the columns from `first` on, of which there are `columns`, at most tile_columns.
    virtual void pack_panel(const Matrix& matrix, int64_t first, int64_t columns, int64_t depth,
                            std::byte* to) const = 0;
};

}  // namespace assay::neon
