#include "assay/backends/neon/product/kernel_loop.hpp"

namespace assay::neon {
namespace {

struct F16Math {
    static constexpr int unit_bytes = 2;
    using Sum = float16x8_t;

    template <int Lane>
    static Sum add(Sum sum, uint8x16_t columns, uint8x16_t row) {
        // For vfmaq_laneq_f16, g++ 12 first copies the lane across a register of its own.
        asm("fmla %0.8h, %1.8h, %2.h[%3]" : "+w"(sum) : "w"(columns), "x"(row), "i"(Lane));
        return sum;
    }
    static void store(Sum sum, float* lanes) {
        vst1q_f32(lanes, vcvt_f32_f16(vget_low_f16(sum)));
        vst1q_f32(lanes + 4, vcvt_high_f32_f16(sum));
    }
};

}  // namespace

constinit const Kernel fp16_kernel{Packed::f16, multiply_tile<F16Math>};

}  // namespace assay::neon
