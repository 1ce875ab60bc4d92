#pragma once

#include "assay/formats/tensors/binary_file.hpp"
#include "assay/formats/tensors/tensor_file.hpp"

namespace assay::formats {

inline constexpr std::string_view png_magic = "\x89PNG";

/// Decodes a whole image to uint8 or uint16: height x width if it is grey, else height x width x channels.
/// A palette becomes colours, transparency becomes alpha, and no gamma is applied. Throws InputError.
TensorFile open_png(const BinaryFile& file);

}  // namespace assay::formats
