// Axes as attributes name them: from the front, or if negative from the back.
#pragma once

#include "assay/framework/spec/specification.hpp"

namespace assay::reference {

/// Each counted from the front. Throws Refusal if one is outside the rank, or is named twice.
Shape distinct_axes(const Shape& axes, size_t rank);

/// The same for the attribute `axis`, which is one of the first input's.
size_t named_axis(const Call& call);

}  // namespace assay::reference
