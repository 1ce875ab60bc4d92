#include "assay/framework/tensor/tensor.hpp"

#include <cstring>

#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/tensor/float_format.hpp"
#include "assay/framework/vector/loops.hpp"

namespace assay {
namespace {

struct Half {
    uint16_t bits;
};

double decode(Half half) {
    return half_to_double(half.bits);
}

template <class Stored>
double decode(Stored stored) {
    return stored;
}

template <class Stored>
Stored encode(double value) {
    if constexpr (std::is_same_v<Stored, Half>) {
        return {double_to_half(value)};
    } else if constexpr (std::is_same_v<Stored, float>) {
        return static_cast<float>(value);
    } else {
        using Limits = std::numeric_limits<Stored>;
        // A double of this size has no fraction, so the sum is rounded to an integer.
        constexpr double shifter = 0x1.8p52;
        const double within = std::isnan(value) ? 0 : std::clamp<double>(value, Limits::min(), Limits::max());
        return static_cast<Stored>((within + shifter) - shifter);
    }
}

template <class Body>
void with_storage(DataType type, const Body& body) {
    switch (type) {
        case f32: return body(float{});
        case f16: return body(Half{});
        case qasymm8:
        case u8: return body(uint8_t{});
        case qasymm8_signed:
        case qsymm8_per_channel:
        case s8: return body(int8_t{});
        case s16: return body(int16_t{});
        case s32: return body(int32_t{});
    }
}

}  // namespace

static_assert(std::endian::native == std::endian::little, "bits() and the worker protocol rely on this");

Tensor::Tensor(TensorDesc desc)
    : desc_(std::move(desc)),
      count_(desc_.count()),
      element_size_(desc_.element_size()),
      bytes_(zeroed<uint8_t>(count_ * element_size_)) {}

void Tensor::get_stored(int64_t first, std::span<double> values) const {
    const uint8_t* source = bytes_.data() + first * element_size_;
    if (is_float(type())) {
        return (type() == f32 ? vector_loops().widen_f32 : vector_loops().widen_f16)(source, values);
    }
    with_storage(type(), [&]<class Stored>(Stored element) {
        for (double& value : values) {
            std::memcpy(&element, source, sizeof element);
            source += sizeof element;
            value = decode(element);
        }
    });
}

void Tensor::set_stored(int64_t first, std::span<const double> values) {
    uint8_t* target = bytes_.data() + first * element_size_;
    if (is_float(type())) {
        return (type() == f32 ? vector_loops().narrow_f32 : vector_loops().narrow_f16)(values, target);
    }
    with_storage(type(), [&]<class Stored>(Stored element) {
        for (const double value : values) {
            element = encode<Stored>(value);
            std::memcpy(target, &element, sizeof element);
            target += sizeof element;
        }
    });
}

std::vector<double> Tensor::stored() const {
    std::vector<double> values = zeroed<double>(count_);
    get_stored(0, values);
    return values;
}

double Tensor::stored(int64_t index) const {
    double value = 0;
    with_storage(type(), [&]<class Stored>(Stored element) {
        std::memcpy(&element, bytes_.data() + index * sizeof element, sizeof element);
        value = decode(element);
    });
    return value;
}

void Tensor::set_stored(int64_t index, double value) {
    with_storage(type(), [&]<class Stored>(Stored element) {
        element = encode<Stored>(value);
        std::memcpy(bytes_.data() + index * sizeof element, &element, sizeof element);
    });
}

double Tensor::real(int64_t index) const {
    return (stored(index) - desc_.quantization.zero_point) * desc_.scale_at(index);
}

void Tensor::set_real(int64_t index, double value) {
    // Adding a zero point of 0 would lose the sign of a float's zero.
    set_stored(index,
               is_quantized(type()) ? value / desc_.scale_at(index) + desc_.quantization.zero_point : value);
}

uint32_t Tensor::bits(int64_t index) const {
    uint32_t word = 0;
    with_storage(type(), [&]<class Stored>(Stored) {
        std::memcpy(&word, bytes_.data() + index * sizeof(Stored), sizeof(Stored));
    });
    return word;
}

void Tensor::set_bits(int64_t index, uint32_t bits) {
    with_storage(type(), [&]<class Stored>(Stored) {
        std::memcpy(bytes_.data() + index * sizeof(Stored), &bits, sizeof(Stored));
    });
}

}  // namespace assay
