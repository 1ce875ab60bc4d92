// The kernels that every AArch64 core can run.
#include "assay/backends/neon/product/kernel_loop.hpp"

namespace assay::neon {
namespace {

struct F32Math {
    static constexpr int unit_bytes = 4;
    using Sum = float32x4_t;

    template <int Lane>
    static Sum add(Sum sum, uint8x16_t columns, uint8x16_t row) {
        return vfmaq_laneq_f32(sum, vreinterpretq_f32_u8(columns), vreinterpretq_f32_u8(row), Lane);
    }
    static void store(Sum sum, float* lanes) { vst1q_f32(lanes, sum); }
};

struct S16Math {
    static constexpr int unit_bytes = 2;
    struct Sum {
        int32x4_t low;
        int32x4_t high;
    };

    template <int Lane>
    static Sum add(Sum sum, uint8x16_t columns, uint8x16_t row) {
        const int16x8_t right = vreinterpretq_s16_u8(columns);
        const int16x8_t left = vreinterpretq_s16_u8(row);
        return {vmlal_laneq_s16(sum.low, vget_low_s16(right), left, Lane),
                vmlal_high_laneq_s16(sum.high, right, left, Lane)};
    }
    static void store(Sum sum, float* lanes) {
        vst1q_f32(lanes, vreinterpretq_f32_s32(sum.low));
        vst1q_f32(lanes + 4, vreinterpretq_f32_s32(sum.high));
    }
};

}  // namespace

constinit const Kernel f32_kernel{Packed::f32, multiply_tile<F32Math>};
constinit const Kernel s16_kernel{Packed::s16, multiply_tile<S16Math>};

}  // namespace assay::neon
