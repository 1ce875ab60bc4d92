#pragma once

#include <functional>
#include <limits>

#include "assay/formats/tensors/binary_file.hpp"
#include "assay/framework/numeric/tensor.hpp"

namespace assay::formats {

/// NumPy's own limit.
inline constexpr size_t most_axes = 64;

/// Holds any element exactly, 64-bit integers too.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

/// The bytes that an element takes as it is read, where one that is smaller than a byte has its own.
inline size_t word_size(DataType type) {
    return (info(type).bits + 7) / 8;
}

/// Fills `values` with the stored values of as many words.
void decode(DataType type, const uint8_t* words, std::span<Exact> values);

/// A dense tensor that is read a piece at a time.
struct TensorFile : TensorDesc {
    /// The first axis varies fastest, not the last.
    bool fortran_order = false;
    /// The file tells only how wide an element is, and `type` is the unsigned integer of that width.
    bool is_untyped = false;
    /// Copies `count` elements from the `first`, as little-endian words. Throws InputError.
    std::function<void(int64_t first, int64_t count, uint8_t* words)> read = {};

    /// "2x3 float32".
    std::string description() const;
};

/// Opens what tensor_source.hpp describes. Throws InputError.
TensorFile open_tensor_file(const std::string& source);

/// Elements as a Tensor holds them, from byte `start` on. The caller has checked that the file holds them.
TensorFile packed_tensor(const BinaryFile& file, uint64_t start, const TensorDesc& desc);
/// Whether so many bytes are just those of the elements.
bool fills(const TensorDesc& desc, uint64_t bytes);

/// In C order. Throws InputError.
Tensor whole_tensor(const TensorFile& file);

}  // namespace assay::formats
