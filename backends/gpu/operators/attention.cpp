#include "assay/backends/common/attention.hpp"

#include "assay/backends/gpu/job.hpp"

namespace assay::backends::gpu {
namespace {

/// The items of a work group, and so the keys in a tile.
constexpr int tile = 32;

void build(Job& job, const Attention& plan) {
    const int64_t depth = plan.query.size(3);
    // Each tile has one loop over the depth and two over its keys, in fours. Leaving a loop counts too.
    check_loops(divide_up(plan.keys(), tile) * (divide_up(depth, 4) + 2 * tile / 4 + 4) + 1);
    const View mask = plan.mask ? View(*plan.mask) : job.zero(plan.query.type());
    Dims grid = plan.output.shape();
    grid.back() = divide_up(grid.back(), int64_t{4} * tile);
    job.launch(Kernel{.name = "attention", .group_size = tile, .local_bytes_per_item = 8}
                   .in("query", plan.query)
                   .in("key", plan.key)
                   .in("value", plan.value)
                   .in("mask", mask.broadcast(plan.shape_of_scores()))
                   .out("dst", plan.output)
                   .integers("grid", grid, 1)
                   .integer("depth", depth)
                   .integer("width", plan.value.size(3))
                   .integer("keys", plan.keys())
                   .integer("first_visible", plan.first_visible)
                   .integer("heads_in_group", plan.group())
                   .real("factor", plan.scale),
               element_count(grid));
}

const bool registered = Operators::add(&build);

}  // namespace
}  // namespace assay::backends::gpu
