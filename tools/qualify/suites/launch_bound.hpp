// How much one launch may ask of a device, so that none trips a GPU's watchdog.
#pragma once

#include <cstddef>

namespace assay::driver {

/// Of all items together. A step is a loop iteration of a few dependent instructions. A small GPU that took
/// 100 ns for each, and ran one item at a time, would need a fifth of the 500 ms that Panfrost gives a job.
inline constexpr size_t most_steps_of_a_launch = size_t{1} << 20;

}  // namespace assay::driver
