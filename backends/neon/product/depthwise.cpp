// The input and the weights are first widened to a 32-bit lane for each output channel: F32, or S32 less the
// zero point. One loop over vectors of channels then serves every type, layout and depth multiplier.
#include "assay/backends/neon/product/depthwise.hpp"

#include "assay/backends/neon/product/kernel.hpp"
#include "assay/backends/neon/product/output_stage.hpp"
#include "assay/backends/neon/product/windows.hpp"
#include "assay/backends/neon/vector/lanes.hpp"

namespace assay::neon {
namespace {

using backends::Convolution;
using plugin::Tensor;

constexpr int64_t block_channels = tile_columns;
constexpr int64_t block_vectors = block_channels / 4;

F32 add_product(F32 sum, F32 x, F32 y, bool are_integers) {
    if (are_integers) {
        return vreinterpretq_f32_s32(
            vmlaq_s32(vreinterpretq_s32_f32(sum), vreinterpretq_s32_f32(x), vreinterpretq_s32_f32(y)));
    }
    return fused(x, y, sum);
}

class Depthwise final : public plugin::Operation {
public:
    Depthwise(Context& context, const Convolution& plan)
        : pool_(context.pool),
          plan_(plan),
          stage_(plan.input, plan.weights, plan.bias, plan.output, plan.activation, plan.outputs()),
          pitch_(round_up(plan.outputs() + lanes_per_step, block_channels)),
          lane_strides_{plan.down.inputs * plan.across.inputs * pitch_, plan.across.inputs * pitch_, pitch_,
                        1},
          pixels_(plan.images * lane_strides_.image),
          taps_(plan.taps() * pitch_) {}

    void run() override {
        stage_.prepare();
        const backends::FilterStrides& strides = plan_.weight_strides;
        for (int64_t tap = 0; tap < plan_.taps(); ++tap) {
            widen(plan_.weights,
                  tap / plan_.across.taps * strides.row + tap % plan_.across.taps * strides.column,
                  strides.group, strides.output, &taps_[tap * pitch_]);
        }
        const int64_t grain = divide_up(4096, pitch_);
        pool_.parallel_for(std::ssize(pixels_) / pitch_, grain, [&](int64_t index, int /*thread*/) {
            const Pixel pixel = Pixel::at(index, plan_.down.inputs, plan_.across.inputs);
            widen(plan_.input, pixel.offset(plan_.input_strides), plan_.input_strides.channel, 0,
                  &pixels_[index * pitch_]);
        });
        pool_.parallel_for(plan_.pixels(), grain, [&](int64_t index, int /*thread*/) {
            const Pixel pixel = Pixel::of_output(plan_, index);
            for (int64_t channel = 0; channel < plan_.outputs(); channel += block_channels) {
                plan_.input.is_float() ? sum_block<false>(pixel, channel) : sum_block<true>(pixel, channel);
            }
        });
    }

private:
    /// `member_stride` goes from one output of a group to the next.
    void widen(const Tensor& tensor, int64_t offset, int64_t group_stride, int64_t member_stride,
               float* lanes) const {
        const assay_type bytes = tensor.type() == ASSAY_QASYMM8 ? ASSAY_U8 : ASSAY_S8;
        const Encoding encoding{tensor.is_float() ? tensor.type() : bytes};
        if (plan_.group_outputs == 1) {
            encoding.load(element_at(tensor, offset), group_stride, plan_.groups, lanes);
        } else {
            for (int64_t group = 0; group < plan_.groups; ++group) {
                encoding.load(element_at(tensor, offset + group * group_stride), member_stride,
                              plan_.group_outputs, lanes + group * plan_.group_outputs);
            }
        }
        for (int64_t i = 0; tensor.zero_point() != 0 && i < plan_.outputs(); i += 4) {
            const S32 stored = vreinterpretq_s32_f32(vld1q_f32(lanes + i));
            vst1q_f32(lanes + i, vreinterpretq_f32_s32(stored - tensor.zero_point()));
        }
    }

    template <bool AreIntegers>
    void sum_block(const Pixel& pixel, int64_t channel) const {
        std::array<F32, block_vectors> sums{};
        for_each_tap(plan_, pixel, [&](int64_t tap, const Pixel& source) {
            if (source.is_padding()) {
                return;
            }
            const float* x = &pixels_[source.offset(lane_strides_) + channel];
            const float* y = &taps_[tap * pitch_ + channel];
#pragma GCC unroll 4
            for (int64_t i = 0; i < block_vectors; ++i) {
                sums[i] = add_product(sums[i], vld1q_f32(x + 4 * i), vld1q_f32(y + 4 * i), AreIntegers);
            }
        });
        std::array<float, block_channels> lanes;
        vst1q_f32_x4(lanes.data(), (float32x4x4_t{{sums[0], sums[1], sums[2], sums[3]}}));
        const backends::ImageStrides& strides = plan_.output_strides;
        stage_.write(lanes.data(), channel, std::min(block_channels, plan_.outputs() - channel),
                     element_at(plan_.output, pixel.offset(strides) + channel * strides.channel),
                     strides.channel);
    }

    ThreadPool& pool_;
    Convolution plan_;
    OutputStage stage_;
    /// Lanes for one pixel or tap, with room for what a load writes beyond the last channel.
    int64_t pitch_;
    backends::ImageStrides lane_strides_;
    std::vector<float> pixels_;
    std::vector<float> taps_;
};

}  // namespace

OperationPtr depthwise(Context& context, const Convolution& plan) {
    return std::make_unique<Depthwise>(context, plan);
}

}  // namespace assay::neon
