// The needs and conditions that several faults share.
#pragma once

#include "assay/tools/audit/engine/variant.hpp"

namespace assay::audit {

/// The operator does more than move data.
Need computes();
/// About the first input, and about the first output.
Need takes(DataType type);
Need takes_floats();
Need takes_narrow_floats();
Need takes_quantized();
Need gives(DataType type);
Need gives_floats();
Need gives_narrow_floats();
Need gives_quantized();
Need has_attribute(const std::string& name);
/// A fault that `permits` is true of is no fault. `what` follows "the profile permits ".
Need unless_permitted(const std::string& what, std::function<bool(const Target&)> permits);
Need rounds_to_nearest();
/// Of the accumulator.
Need sums_in_more_bits_than(int bits);
/// Of each factor in a sum of products.
Need keeps_more_bits_than(int bits);
/// The profile sums in a type wider than the result's. `otherwise` is what it permits if not.
Need sums_in_a_wider_type(const std::string& otherwise);

using Condition = std::function<bool(const Call&)>;

Condition with_tensor(const std::string& role);
/// The attribute has one of these values.
Condition with_word(const std::string& attribute, std::vector<std::string> words);

/// The fault of taking one word of an attribute for another.
Variant word_mistaken(const std::string& name, std::vector<Need> needs, const std::string& attribute,
                      const std::string& given, const std::string& taken);

inline const Operand& first_input(const Call& call) {
    return call.operands.front();
}
inline const Operand& first_output(const Call& call) {
    return call.outputs().front();
}
/// The size of the innermost axis; 1 for a scalar.
inline int64_t columns_of(const TensorDesc& tensor) {
    return tensor.shape.empty() ? 1 : tensor.shape.back();
}
/// There are bytes between its elements that belong to none.
inline bool has_gaps(const Operand& operand) {
    return operand.extent() > operand.count() * operand.element_size();
}

}  // namespace assay::audit
