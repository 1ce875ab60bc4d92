// NumPy's .npy format, versions 1.0 to 3.0.
#pragma once

#include "assay/formats/tensors/binary_file.hpp"
#include "assay/formats/tensors/tensor_file.hpp"

namespace assay::formats {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// Reads only the header, and checks it against the file's size. Throws InputError.
TensorFile open_npy(const BinaryFile& file);

/// The "descr" under which NumPy, with ml_dtypes, saves the stored elements of this type: "<f4".
std::string npy_descr(DataType type);

}  // namespace assay::formats
