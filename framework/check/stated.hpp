// Judging by a tolerance that the user states.
#pragma once

#include <optional>
#include <string>

#include "assay/framework/check/tolerance.hpp"
#include "assay/framework/numeric/tensor.hpp"

namespace assay {

/// Why `actual` does not pass for `expected`, if it does not. They must have the same type, shape and
/// quantization.
std::optional<std::string> find_mismatch(const Tensor& actual, const Tensor& expected,
                                         const Tolerance& tolerance);
std::optional<std::string> find_mismatch(std::span<const float> actual, std::span<const float> expected,
                                         const Tolerance& tolerance);

}  // namespace assay
