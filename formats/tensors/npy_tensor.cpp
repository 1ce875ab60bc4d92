#include "assay/formats/tensors/npy_tensor.hpp"

#include <fmt/core.h>

#include <bit>

#include "assay/formats/tensors/npy.hpp"

namespace assay::formats {
namespace {

using Kind = ElementType::Kind;

static_assert(std::endian::native == std::endian::little);

ElementType element_type_of(DataType type) {
    const Kind integer = info(type).lowest < 0 ? Kind::signed_integer : Kind::unsigned_integer;
    return {is_float(type) ? Kind::floating : integer, static_cast<size_t>(info(type).bits / 8)};
}

}  // namespace

std::string npy_of(const Tensor& tensor) {
    constexpr size_t alignment = 64;
    constexpr size_t preamble = npy_magic.size() + 4;
    const ElementType type = element_type_of(tensor.type());
    std::string sizes;
    for (const int64_t size : tensor.shape()) {
        sizes += fmt::format("{}, ", size);
    }
    // NumPy's codes are the first letters of its names.
    std::string header = fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                     type.name().front(), type.size, sizes);
    header.append(alignment - 1 - (preamble + header.size()) % alignment, ' ') += '\n';

    std::string file(npy_magic);
    file += {1, 0, static_cast<char>(header.size() & 0xff), static_cast<char>(header.size() >> 8)};
    file += header;
    file.append(reinterpret_cast<const char*>(tensor.bytes().data()), tensor.bytes().size());
    return file;
}

Tensor read_npy(const std::string& path, const TensorDesc& desc) {
    const auto file = std::make_shared<const BinaryFile>(path);
    if (file->read_up_to(0, npy_magic.size()) != npy_magic) {
        file->fail("this is no .npy file");
    }
    const TensorFile stored = open_npy(file);
    const ElementType type = element_type_of(desc.type);
    if (stored.type != type || stored.shape != desc.shape || stored.fortran_order) {
        file->fail(fmt::format("it holds {} {}{}{}; expected {} {}", to_string(stored.shape),
                               stored.type.big_endian ? "big-endian " : "", stored.type.name(),
                               stored.fortran_order ? " in Fortran order" : "", to_string(desc.shape),
                               type.name()));
    }
    Tensor tensor(desc);
    stored.read(0, tensor.count(), tensor.bytes().data());
    return tensor;
}

}  // namespace assay::formats
