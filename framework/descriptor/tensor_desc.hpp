#pragma once

#include "assay/framework/descriptor/data_type.hpp"
#include "assay/framework/descriptor/shape.hpp"

namespace assay {

/// real = scale x (stored - zero_point)
struct Quantization {
    /// None for a type that is not quantized; one for each index along `channel_axis` for a per-channel type.
    std::vector<float> scales;
    int32_t zero_point = 0;
    int32_t channel_axis = 0;

    bool operator==(const Quantization&) const = default;
};

struct TensorDesc {
    DataType type = f32;
    Shape shape;
    Quantization quantization;

    int64_t count() const { return element_count(shape); }
    size_t element_size() const { return info(type).size; }
    /// What one step of the element at `index` stands for: 1 unless the type is quantized.
    double scale_at(int64_t index) const {
        const std::vector<float>& scales = quantization.scales;
        if (scales.size() <= 1) {
            return scales.empty() ? 1.0 : scales[0];
        }
        return scales[index / element_count(shape, quantization.channel_axis + 1) % std::ssize(scales)];
    }

    bool operator==(const TensorDesc&) const = default;
};

}  // namespace assay
