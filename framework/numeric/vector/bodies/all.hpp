// Needs lanes.hpp, `instruction_set`, `widened`, `multiply_add` and `load_intervals` before it.
#pragma once

#include "assay/framework/numeric/vector/bodies/conversions.hpp"
#include "assay/framework/numeric/vector/bodies/draws.hpp"
#include "assay/framework/numeric/vector/bodies/products.hpp"
#include "assay/framework/numeric/vector/bodies/screen.hpp"

inline constexpr VectorLoops all_loops{
    .name = instruction_set,
    .widen_f32 = widen<F32>,
    .widen_f16 = widen<F16>,
    .narrow_f32 = narrow<F32>,
    .narrow_f16 = narrow<F16>,
    .draw_f32 = draw<F32>,
    .draw_f16 = draw<F16>,
    .doubtful = doubtful,
    .drop_signs = drop_signs,
    .survey = survey,
    .add_tile = add_tile,
};
