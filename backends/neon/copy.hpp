#pragma once

#include "assay/backends/neon/blocks.hpp"
#include "assay/backends/neon/context.hpp"

namespace assay::neon {

/// Copies `count` elements bit for bit. The strides count elements.
void copy_run(int64_t element_size, const void* from, int64_t from_stride, void* to, int64_t to_stride,
              int64_t count);

/// The same from operand 0 of `loops` to operand 1.
void copy_now(ThreadPool& pool, const Loops& loops, int64_t element_size, const std::byte* from,
              std::byte* to);

/// An operation that does so in each run.
OperationPtr copy(Context& context, const Loops& loops, const plugin::Tensor& input,
                  const plugin::Tensor& output);

/// Replaces each byte of `input` by its entry in `table`.
OperationPtr look_up(Context& context, const std::array<uint8_t, 256>& table, const plugin::Tensor& input,
                     const plugin::Tensor& output);

}  // namespace assay::neon
