// For operators whose inputs broadcast.
#pragma once

#include "assay/tools/audit/engine/variant.hpp"

namespace assay::audit {

/// The values of an input, repeated to the output's shape.
Values broadcast(const Values& values, const Shape& shape, const Shape& output);

/// Repeats each whole input, which is right only where it lacks just leading axes.
Variant wrong_broadcast();

}  // namespace assay::audit
