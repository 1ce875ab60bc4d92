#include "assay/backends/neon/product/kernel_loop.hpp"

namespace assay::neon {
namespace {

struct DotMath {
    static constexpr int unit_bytes = 4;
    using Sum = int32x4_t;

    template <int Lane>
    static Sum add(Sum sum, uint8x16_t columns, uint8x16_t row) {
        return vdotq_laneq_s32(sum, vreinterpretq_s8_u8(columns), vreinterpretq_s8_u8(row), Lane);
    }
    static void store(Sum sum, float* lanes) { vst1q_f32(lanes, vreinterpretq_f32_s32(sum)); }
};

}  // namespace

constinit const Kernel dot_kernel{Packed::s8, multiply_tile<DotMath>};

}  // namespace assay::neon
