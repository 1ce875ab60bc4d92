// Shares a walk over strided tensors among the threads.
#pragma once

#include "assay/backends/common/loops.hpp"
#include "assay/backends/neon/thread_pool.hpp"

namespace assay::neon {

using backends::Loops;

/// A part of the innermost loop, short enough for every operand's lanes to stay in the first cache.
struct Block {
    static constexpr int64_t capacity = 256;

    const Loops& loops;
    int64_t row;
    int64_t column;
    int64_t count;

    /// Both in elements.
    int64_t stride(size_t operand) const { return loops.strides[operand].back(); }
    int64_t offset(size_t operand) const { return loops.row_offset(operand, row) + column * stride(operand); }
};

/// Covers `loops` with blocks that do not depend on the number of threads.
void for_each_block(ThreadPool& pool, const Loops& loops, const std::function<void(const Block&)>& body);

}  // namespace assay::neon
