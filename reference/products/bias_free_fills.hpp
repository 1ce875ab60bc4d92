#pragma once

#include "assay/reference/products/product_fills.hpp"

namespace assay::reference {

/// product_fills for a call without a bias. Where those need the bias to show the direction of rounding, a
/// small product takes its place.
std::vector<Fill> bias_free_fills(const Call& call, const Profile& profile, const FactorLayout& left,
                                  const FactorLayout& right);

}  // namespace assay::reference
