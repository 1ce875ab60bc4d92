#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace assay {

/// By left line, then right line.
struct DotProducts {
    std::vector<double> sums;
    /// The sums of the products' magnitudes, if they were asked for.
    std::vector<double> magnitudes;
};

/// `left` and `right` hold lines of `depth` values. The products are exact, and are summed in double in an
/// order that depends only on the depth.
DotProducts dot_products(std::span<const float> left, std::span<const float> right, int64_t depth,
                         bool with_magnitudes);

}  // namespace assay
