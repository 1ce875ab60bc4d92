// NumPy's .npy format, versions 1.0 to 3.0.
#pragma once

#include <memory>

#include "assay/formats/tensors/binary_file.hpp"
#include "assay/formats/tensors/tensor_file.hpp"

namespace assay::formats {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Reads only the header, and checks it against the file's size. Throws InputError.
TensorFile open_npy(const std::shared_ptr<const BinaryFile>& file);

}  // namespace assay::formats
