#include "assay/formats/tensors/tensor_file.hpp"

#include <fmt/core.h>

#include <cstring>

namespace assay::formats {
namespace {

template <class Word>
void decode_as(const TypeInfo& type, const uint8_t* words, std::span<Exact> values) {
    for (Exact& value : values) {
        Word word = 0;
        std::memcpy(&word, words, sizeof word);
        words += sizeof word;
        // The table's codecs give doubles, which do not hold every 64-bit integer.
        if (sizeof word == 8 && type.family == TypeInfo::integer) {
            value =
                type.lowest < 0 ? static_cast<Exact>(static_cast<int64_t>(word)) : static_cast<Exact>(word);
        } else {
            value = type.decode(type.type == DataType::boolean ? word != 0 : word);
        }
    }
}

}  // namespace

void decode(DataType type, const uint8_t* words, std::span<Exact> values) {
    switch (word_size(type)) {
        case 1: return decode_as<uint8_t>(info(type), words, values);
        case 2: return decode_as<uint16_t>(info(type), words, values);
        case 4: return decode_as<uint32_t>(info(type), words, values);
        default: return decode_as<uint64_t>(info(type), words, values);
    }
}

std::string TensorFile::description() const {
    return is_untyped ? fmt::format("{} untyped elements of {} bits", to_string(shape), info(type).bits)
                      : fmt::format("{} {}", to_string(shape), info(type).numpy_name);
}

TensorFile packed_tensor(const BinaryFile& file, uint64_t start, const TensorDesc& desc) {
    TensorFile tensor{desc};
    tensor.read = [file, start, bits = info(desc.type).bits](int64_t first, int64_t count, uint8_t* words) {
        if (bits >= 8) {
            return file.read(start + first * (bits / 8), count * (bits / 8), words);
        }
        const int64_t skipped = first * bits % 8;
        Bytes packed((skipped + count * bits + 7) / 8);
        file.read(start + first * bits / 8, packed.size(), packed.data());
        for (int64_t index = 0; index < count; ++index) {
            const int64_t bit = skipped + index * bits;
            words[index] = static_cast<uint8_t>(packed[bit / 8] >> bit % 8 & ((1 << bits) - 1));
        }
    };
    return tensor;
}

bool fills(const TensorDesc& desc, uint64_t bytes) {
    return desc.count() < INT64_MAX / 64 && desc.byte_size() == bytes;
}

Tensor whole_tensor(const TensorFile& file) {
    Tensor tensor(file);
    if (tensor.count() == 0) {
        return tensor;
    }
    if (!file.fortran_order && info(file.type).bits >= 8) {
        file.read(0, tensor.count(), tensor.bytes().data());
        return tensor;
    }
    const size_t size = word_size(file.type);
    Bytes words(tensor.count() * size);
    file.read(0, tensor.count(), words.data());
    Shape strides = dense_strides(file.shape);
    for (size_t axis = 0; file.fortran_order && axis < strides.size(); ++axis) {
        strides[axis] = element_count(file.shape, 0, axis);
    }
    for_each_offset(file.shape, strides, [&](int64_t index, int64_t offset) {
        uint64_t word = 0;
        std::memcpy(&word, &words[offset * size], size);
        tensor.set_bits(index, word);
    });
    return tensor;
}

}  // namespace assay::formats
