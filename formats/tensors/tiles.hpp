// Reading two tensor files side by side in bounded memory, whatever their orders.
#pragma once

#include "assay/formats/tensors/tensor_file.hpp"
#include "assay/framework/core/bytes.hpp"

namespace assay::formats {

/// A box within a tensor, and the order in which its elements are held.
struct Tile {
    Shape origin;
    Shape shape;
    bool fortran_order = false;

    /// Where the element at `index` of the tile lies in a tensor with these strides.
    int64_t offset_of(int64_t index, const Shape& strides) const;
};

/// Visits tiles of about `edge` squared elements that cover two tensors of one shape. Both sets of bytes are
/// in the tile's order.
void for_each_tile(const TensorFile& first, const TensorFile& second,
                   const std::function<void(const Tile&, const Bytes& first, const Bytes& second)>& visit,
                   int64_t edge = 1024);

}  // namespace assay::formats
