// Files that hold several tensors under names. The name may be left out if there is only one.
#pragma once

#include "assay/formats/tensors/tensor_file.hpp"

namespace assay::formats {

/// What numpy.savez and numpy.savez_compressed write. `file` is a whole file. Throws InputError.
TensorFile open_npz(const BinaryFile& file, const std::optional<std::string>& name);

/// Checks the place of every tensor, and the type and shape of the one named. Throws InputError.
TensorFile open_safetensors(const BinaryFile& file, const std::optional<std::string>& name);

/// The place of `name` among `names`. Throws InputError that lists them.
size_t find_member(const BinaryFile& file, const std::vector<std::string>& names,
                   const std::optional<std::string>& name);

/// Quoted, short and on one line, whatever a file calls its member.
std::string quoted_name(const std::string& name);

}  // namespace assay::formats
