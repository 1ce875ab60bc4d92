#include "assay/formats/tensors/tensor_source.hpp"

#include "assay/formats/tensors/npy_tensor.hpp"
#include "assay/formats/tensors/tensor_file.hpp"

namespace assay::formats {

Tensor read_tensor(const std::string& source) {
    const TensorFile file = open_tensor_file(source);
    return read_npy(source, {parse_format(file.type.name()).value(), file.shape, {}});
}

std::string file_of(const std::string& source) {
    return source;
}

}  // namespace assay::formats
