#include "assay/backends/neon/product/kernel_loop.hpp"

namespace assay::neon {
namespace {

struct DotMath {
    static constexpr int unit_bytes = 4;
    using Sum = int32x4_t;

    static Sum start(const Tile& tile, ptrdiff_t row, ptrdiff_t vector) {
        const auto* column_terms =
            reinterpret_cast<const int8_t*>(tile.panel + tile.steps * panel_bytes_per_step);
        return vreinterpretq_s32_s8(vld1q_s8(column_terms + vector * 16)) +
               vld1q_dup_s32(tile.row_terms + row);
    }
    template <int Lane>
    static Sum add(Sum sum, uint8x16_t columns, uint8x16_t row) {
        return vdotq_laneq_s32(sum, vreinterpretq_s8_u8(columns), vreinterpretq_s8_u8(row), Lane);
    }
    static void store(Sum sum, float* lanes) { vst1q_f32(lanes, vreinterpretq_f32_s32(sum)); }
};

}  // namespace

constinit const Kernel dot_kernel{Packed::s8, multiply_tile<DotMath>};

}  // namespace assay::neon
