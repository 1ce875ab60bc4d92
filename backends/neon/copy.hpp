#pragma once

#include "assay/backends/neon/blocks.hpp"
#include "assay/backends/neon/context.hpp"

namespace assay::neon {

/// Copies elements bit for bit, from operand 0 of `loops` to operand 1.
OperationPtr copy(Context& context, const Loops& loops, const plugin::Tensor& input,
                  const plugin::Tensor& output);

/// Replaces each byte of `input` by its entry in `table`.
OperationPtr look_up(Context& context, const std::array<uint8_t, 256>& table, const plugin::Tensor& input,
                     const plugin::Tensor& output);

}  // namespace assay::neon
