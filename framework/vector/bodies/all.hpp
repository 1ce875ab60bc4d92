// Needs lanes.hpp, `instruction_set`, `widened`, `multiply_add` and `load_intervals` before it.
#pragma once

#include "assay/framework/vector/bodies/conversions.hpp"
#include "assay/framework/vector/bodies/draws.hpp"
#include "assay/framework/vector/bodies/products.hpp"
#include "assay/framework/vector/bodies/screen.hpp"

inline constexpr VectorLoops all_loops{
    .name = instruction_set,
    .widen_f32 = widen_f32,
    .widen_f16 = widen_f16,
    .narrow_f32 = narrow_f32,
    .narrow_f16 = narrow_f16,
    .draw_uniform = draw_uniform,
    .doubtful = doubtful,
    .drop_signs = drop_signs,
    .survey = survey,
    .add_tile = add_tile,
};
