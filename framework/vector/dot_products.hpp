#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace assay {

enum class Terms { as_they_are, magnitudes };

/// `left` and `right` hold lines of `depth` values. Gives the dot product of every two, by left line and then
/// right line. The products are exact, and are summed in double in an order that depends only on the depth.
std::vector<double> dot_products(std::span<const float> left, std::span<const float> right, int64_t depth,
                                 Terms terms);

}  // namespace assay
