// The inputs worth trying on a sum of products.
#pragma once

#include "assay/framework/spec/fill.hpp"

namespace assay::reference {

/// How the elements of a tensor fall into the lines that are multiplied.
struct FactorLayout {
    std::string role;
    int64_t depth;
    /// The distance between two neighbours in a line: 1 for [lines, depth], `lines` for [depth, lines].
    int64_t step = 1;
};

/// Any input of the call but the two factors is taken as a bias, with one value for each line of `right`.
/// Results are mostly of the order of 1, so that a fused activation neither hides them nor goes unused.
std::vector<Fill> product_fills(const Call& call, const Profile& profile, const FactorLayout& left,
                                const FactorLayout& right);

}  // namespace assay::reference
