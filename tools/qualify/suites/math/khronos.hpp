// How the Khronos suites measure a result. They accept some that a specification's text forbids.
#pragma once

#include "assay/tools/qualify/suites/math/target.hpp"

namespace assay::driver::math {

/// `by_text`, with what math_brute_force of the OpenCL CTS accepts besides.
Target opencl_cts_target(const Rules& rules, const Arguments& at, const Target& by_text);
/// Why the OpenCL CTS accepts more of this function, as a clause for a caution.
std::string opencl_cts_leniency(const Rules& rules, bool at_special_value);

/// What the precision tests of dEQP accept, under every reading of subnormal arguments.
Target deqp_target(const Function& function, const Arguments& at);
/// Why dEQP accepts more of this function, as a clause for a caution.
std::string deqp_leniency(const Function& function);

}  // namespace assay::driver::math
