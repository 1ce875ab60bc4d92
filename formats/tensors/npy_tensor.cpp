#include "assay/formats/tensors/npy_tensor.hpp"

#include <fmt/core.h>

#include "assay/formats/tensors/npy.hpp"

namespace assay::formats {

std::string npy_of(const Tensor& tensor) {
    constexpr size_t alignment = 64;
    constexpr size_t preamble = npy_magic.size() + 4;
    std::string sizes;
    for (const int64_t size : tensor.shape()) {
        sizes += fmt::format("{}, ", size);
    }
    std::string header = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}",
                                     npy_descr(tensor.type()), sizes);
    header.append(alignment - 1 - (preamble + header.size()) % alignment, ' ') += '\n';

    std::string file(npy_magic);
    file += {1, 0, static_cast<char>(header.size() & 0xff), static_cast<char>(header.size() >> 8)};
    file += header;
    file.append(reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size());
    return file;
}

Tensor read_npy(const std::string& path, const TensorDesc& desc) {
    const BinaryFile file(path);
    TensorFile stored = open_npy(file);
    const std::string descr =
        stored.is_untyped ? fmt::format("<V{}", word_size(stored.type)) : npy_descr(stored.type);
    if (descr != npy_descr(desc.type) || stored.shape != desc.shape) {
        file.fail(
            fmt::format("it holds {}; expected {}", stored.description(), TensorFile{desc}.description()));
    }
    static_cast<TensorDesc&>(stored) = desc;
    return whole_tensor(stored);
}

}  // namespace assay::formats
