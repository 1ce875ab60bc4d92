#include "assay/backends/neon/blocks.hpp"

#include "assay/backends/neon/vector/lanes.hpp"

namespace assay::neon {

void for_each_block(ThreadPool& pool, const Loops& loops, const std::function<void(const Block&)>& body) {
    // Less work than this is not worth waking a thread for.
    constexpr int64_t elements_per_task = 4096;
    const int64_t columns = loops.columns();
    const int64_t per_row = divide_up(columns, Block::capacity);
    const int64_t grain = elements_per_task / std::min(columns, Block::capacity);
    pool.parallel_for(loops.rows() * per_row, grain, [&](int64_t index, int /*thread*/) {
        const int64_t column = index % per_row * Block::capacity;
        body({loops, index / per_row, column, std::min(Block::capacity, columns - column)});
    });
}

}  // namespace assay::neon
