#pragma once

#include "assay/framework/numeric/formats.hpp"
#include "assay/framework/numeric/shape.hpp"

namespace assay {

/// real = scale x (stored - zero_point)
struct Quantization {
    /// None for a type that is not quantized; one for each index along `channel_axis` for a per-channel type,
    /// and one for each block of a format that has blocks.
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
    /// In bytes, for a format whose elements are no smaller.
    size_t element_size() const { return info(type).bits / 8; }
    size_t byte_size() const { return (static_cast<size_t>(count()) * info(type).bits + 7) / 8; }
    /// What one step of the element at `index` stands for: 1 unless the type is quantized.
    double scale_at(int64_t index) const {
        const std::vector<float>& scales = quantization.scales;
        if (scales.size() <= 1) {
            return scales.empty() ? 1.0 : scales[0];
        }
        if (const int block = info(type).block; block > 0) {
            return scales.at(index / block);
        }
        return scales[index / element_count(shape, quantization.channel_axis + 1) % std::ssize(scales)];
    }

    bool operator==(const TensorDesc&) const = default;
};

}  // namespace assay
