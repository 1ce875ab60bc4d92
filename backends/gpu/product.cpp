#include "assay/backends/gpu/product.hpp"

#include "assay/backends/gpu/elementwise.hpp"

namespace assay::backends::gpu {
namespace {

/// llvmpipe silently ends an invocation's loops after 65535 iterations in all, and a GPU with a display ends
/// a long launch. The tiled kernel makes about two iterations for each k.
constexpr int64_t depth_per_launch = 8192;

/// The part of the sums that one work group computes.
struct Tiling {
    const char* kernel;
    int64_t rows;
    int64_t columns;
};
constexpr Tiling tiles{"product_tiles", 32, 32};
constexpr Tiling single_row{"product_row", 1, 16};
constexpr int group_size = 64;

Dims batch_of(const View& matrices) {
    return {matrices.shape.begin(), matrices.shape.end() - 2};
}

Dims with_matrix(Dims batch, int64_t rows, int64_t columns) {
    batch.push_back(rows);
    batch.push_back(columns);
    return batch;
}

}  // namespace

View multiply(Job& job, const View& left, const View& right) {
    const Dims batch = broadcast_shape(batch_of(left), batch_of(right));
    const int64_t m = left.shape.end()[-2];
    const int64_t k = left.shape.back();
    const int64_t n = right.shape.back();
    const View a = left.broadcast(with_matrix(batch, m, k));
    const View b = right.transposed().broadcast(with_matrix(batch, n, k));
    const bool floats = left.type == ASSAY_F32 || left.type == ASSAY_F16;
    View sums = job.scratch(floats ? ASSAY_F32 : ASSAY_S32, with_matrix(batch, m, n));

    const Tiling& tiling = m == 1 ? single_row : tiles;
    const Dims grid = with_matrix(batch, divide_up(m, tiling.rows), divide_up(n, tiling.columns));
    const size_t k_axis = batch.size() + 1;
    for (int64_t first = 0; first < k; first += depth_per_launch) {
        const int64_t depth = std::min(k - first, depth_per_launch);
        job.launch(Kernel{tiling.kernel, group_size}
                       .define("TILE_ROWS", tiling.rows)
                       .define("TILE_COLUMNS", tiling.columns)
                       .in("a", a.slice(k_axis, first, depth))
                       .in("b", b.slice(k_axis, first, depth))
                       .out("sums", sums)
                       .integers("grid", grid, 1)
                       .integer("m", m)
                       .integer("n", n)
                       .integer("depth", depth)
                       .integer("accumulate", first > 0 ? 1 : 0),
                   element_count(grid));
    }
    return sums;
}

void finish_sums(Job& job, const View& sums, const View& bias, const View& factors,
                 const Activation& activation, const View& output) {
    launch_elementwise(job, Kernel{"finish_sums"}
                                .in("sums", sums)
                                .in("bias", bias)
                                .in("factors", factors)
                                .out("dst", output)
                                .activation(activation));
}

View bias_or_zero(Job& job, const std::optional<Tensor>& bias, const Tensor& input) {
    return bias ? View(*bias) : job.zero(input.is_float() ? input.type() : ASSAY_S32);
}

View sum_units(Job& job, const Tensor& input, const Tensor& weights) {
    if (input.is_float()) {
        return job.one(ASSAY_F32);
    }
    std::vector<float> units;
    for (const float scale : weights.scales()) {
        units.push_back(input.scale() * scale);
    }
    return job.constant(units);
}

}  // namespace assay::backends::gpu
