#include "assay/backends/neon/product/output_stage.hpp"

#include "assay/backends/neon/product/sums.hpp"
#include "assay/backends/neon/vector/math.hpp"

namespace assay::neon {
namespace {

S32 add_integers(F32 sum, const float* bias) {
    return vqaddq_s32(vreinterpretq_s32_f32(sum), vreinterpretq_s32_f32(vld1q_f32(bias)));
}

}  // namespace

OutputStage::OutputStage(const Tensor& input, const Tensor& weights, const std::optional<Tensor>& bias,
                         const Tensor& output, const Activation& activation, int64_t channels)
    : bias_(bias),
      activation_(activation),
      encoding_(Encoding::of(output)),
      bias_lanes_(channels + tile_columns) {
    if (!output.is_quantized()) {
        return;
    }
    // From here on, values are steps of the output from its zero point.
    multipliers_.resize(bias_lanes_.size());
    for (int64_t channel = 0; channel < channels; ++channel) {
        multipliers_[channel] =
            static_cast<float>(double{input.scale()} * weights.scale(channel) / output.scale());
    }
    const auto [lowest, highest] = backends::stored_range(output, activation);
    lowest_ = static_cast<float>(lowest - output.zero_point());
    highest_ = static_cast<float>(highest - output.zero_point());
    encoding_.scale = 1;
}

void OutputStage::prepare() {
    if (bias_) {
        Encoding::of(*bias_).load(bias_->data<void>(), bias_->stride(0), bias_->size(0), bias_lanes_.data());
    }
}

void OutputStage::write(float* sums, int64_t channel, int64_t count, void* elements, int64_t stride) const {
    const float* bias = &bias_lanes_[channel];
    if (!multipliers_.empty()) {
        const float* multipliers = &multipliers_[channel];
        change_sums(sums, count, [=, lower = lowest_, upper = highest_](F32 sum, int64_t i) {
            return math::clamp(vcvtq_f32_s32(add_integers(sum, bias + i)) * vld1q_f32(multipliers + i), lower,
                               upper);
        });
    } else if (encoding_.type == ASSAY_S32) {
        change_sums(sums, count,
                    [=](F32 sum, int64_t i) { return vreinterpretq_f32_s32(add_integers(sum, bias + i)); });
    } else {
        change_sums(sums, count, [=](F32 sum, int64_t i) { return sum + vld1q_f32(bias + i); });
        activate(activation_, sums, count);
    }
    encoding_.store(sums, count, elements, stride);
}

}  // namespace assay::neon
