// Checks that the plans of several operators make. Each throws plugin::Invalid.
#pragma once

#include <initializer_list>
#include <string_view>

#include "assay/plugin_call.hpp"

namespace assay::backends {

using plugin::Call;
using plugin::Dims;
using plugin::require;
using plugin::Tensor;

void require_type(const Tensor& tensor, std::initializer_list<assay_type> allowed);
void require_float(const Tensor& tensor);
void require_float_or(const Tensor& tensor, std::initializer_list<assay_type> others);
void require_same_type(const Tensor& tensor, const Tensor& like);
void require_shape(const Tensor& tensor, const Dims& shape);
/// Holds for a tensor that is not quantized per channel, too.
void require_scale_per_channel(const Tensor& tensor);

/// The position of a word attribute among `words`, as the enumerator of that position.
template <class Enum>
Enum choose(const Call& call, const char* name, std::initializer_list<std::string_view> words) {
    const std::string_view word = call.word(name);
    const auto* found = std::find(words.begin(), words.end(), word);
    require(found != words.end(), "unknown " + std::string(name) + " " + std::string(word));
    return static_cast<Enum>(found - words.begin());
}

/// The shape that two broadcast to, as in NumPy.
Dims broadcast_shape(const Dims& first, const Dims& second);
/// The strides that walk `tensor` over the larger `shape`: 0 along each axis that is repeated.
Dims broadcast_strides(const Tensor& tensor, const Dims& shape);

}  // namespace assay::backends
