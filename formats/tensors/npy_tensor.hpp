// An operator's tensors as .npy files. A quantized one is its stored integers.
#pragma once

#include <string>

#include "assay/framework/numeric/tensor.hpp"

namespace assay::formats {

/// The content of a file of version 1.0, for a type whose elements are whole bytes.
std::string npy_of(const Tensor& tensor);

/// Throws InputError unless the file has just the type and shape of `desc`.
Tensor read_npy(const std::string& path, const TensorDesc& desc);

}  // namespace assay::formats
