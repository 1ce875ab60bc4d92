#include "assay/backends/neon/product/output_stage.hpp"

#include "assay/backends/neon/vector/lanes.hpp"

namespace assay::neon {

OutputStage::OutputStage(const Tensor& input, const Tensor& weights, const std::optional<Tensor>& bias,
                         const Tensor& output, const Activation& activation, int64_t channels)
    : bias_(bias),
      activation_(activation),
      encoding_(Encoding::of(output)),
      bias_lanes_(channels + lanes_per_step) {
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
    activation_ = {Activation::lu_bounded_relu, static_cast<float>(highest - output.zero_point()),
                   static_cast<float>(lowest - output.zero_point())};
    encoding_.scale = 1;
}

void OutputStage::prepare() {
    if (bias_) {
        Encoding::of(*bias_).load(bias_->data<void>(), bias_->stride(0), bias_->size(0), bias_lanes_.data());
    }
}

void OutputStage::write(float* sums, int64_t channel, int64_t count, void* elements, int64_t stride) const {
    for (int64_t i = 0; i < count; i += 4) {
        const F32 sum = vld1q_f32(sums + i);
        const F32 bias = vld1q_f32(&bias_lanes_[channel + i]);
        const S32 total = vqaddq_s32(vreinterpretq_s32_f32(sum), vreinterpretq_s32_f32(bias));
        if (multipliers_.empty()) {
            vst1q_f32(sums + i, encoding_.type == ASSAY_S32 ? vreinterpretq_f32_s32(total) : sum + bias);
        } else {
            vst1q_f32(sums + i, vcvtq_f32_s32(total) * vld1q_f32(&multipliers_[channel + i]));
        }
    }
    activate(activation_, sums, count);
    encoding_.store(sums, count, elements, stride);
}

}  // namespace assay::neon
