#pragma once

#include <functional>

#include "assay/formats/tensors/element_type.hpp"
#include "assay/framework/numeric/shape.hpp"

namespace assay::formats {

/// A dense tensor that is read a piece at a time.
struct TensorFile {
    Shape shape;
    ElementType type;
    /// The first axis varies fastest, not the last.
    bool fortran_order = false;
    /// Copies `count` elements from the `first`, as they are stored. Throws InputError.
    std::function<void(int64_t first, int64_t count, uint8_t* bytes)> read;
};

/// Opens a .npy file or a PNG image, told apart by their content. Throws InputError.
TensorFile open_tensor_file(const std::string& path);

}  // namespace assay::formats
