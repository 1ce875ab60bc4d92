#pragma once

#include "assay/framework/spec/arithmetic.hpp"

namespace assay::reference {

/// x^y with the special cases of C, for loaded floats: each is exact, or a subnormal that may be flushed.
Bounded power(const Arithmetic& ar, const Bounded& x, const Bounded& y);

}  // namespace assay::reference
