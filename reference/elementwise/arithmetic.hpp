// What the operators on two broadcast inputs share.
#pragma once

#include "assay/framework/spec/specification.hpp"

namespace assay::reference {

/// The floats, the 8-bit quantized types, U8, S16 and S32.
std::vector<DataType> arithmetic_types();

inline bool is_plain_integer(DataType type) {
    return info(type).family == TypeInfo::integer;
}

/// `saturate` or `wrap`.
Parameter overflow_attribute();

/// The rules for types, broadcasting and `overflow`.
std::vector<Shape> arithmetic_shapes(const Call& call);

/// An integer, wrapped or saturated to the range of `type`.
double fitted_integer(int64_t exact, DataType type, bool wraps);

/// An output of plain integers: each the exact result of `function`, wrapped or saturated. Unless it
/// `always_wraps`, the attribute `overflow` says which.
Expected each_integer_pair(const Evaluation& given, const std::function<int64_t(int64_t, int64_t)>& function,
                           bool always_wraps = false);

}  // namespace assay::reference
