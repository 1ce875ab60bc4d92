#pragma once

#include <algorithm>
#include <span>

#include "assay/framework/core/error.hpp"
#include "assay/framework/numeric/tensor.hpp"

namespace assay {

/// A copy of a vector, an array or a span whose elements are stored as `desc` says: floats for F32, any type
/// of two bytes for F16. No value is converted. Throws InputError if the sizes differ.
template <class Elements>
Tensor tensor_of(const TensorDesc& desc, const Elements& elements) {
    const std::span stored(elements);
    if (std::ssize(stored) != desc.count() || stored.size_bytes() != desc.byte_size()) {
        throw InputError(std::to_string(stored.size()) + " elements of " + std::to_string(sizeof stored[0]) +
                         " bytes are not a tensor of " + to_string(desc.type) + " " + to_string(desc.shape));
    }
    Tensor tensor(desc);
    std::copy_n(reinterpret_cast<const uint8_t*>(stored.data()), stored.size_bytes(), tensor.bytes().begin());
    return tensor;
}

}  // namespace assay
