#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "assay/plugin.h"

namespace assay {

enum class DataType {
    f32 = ASSAY_F32,
    f16 = ASSAY_F16,
    qasymm8 = ASSAY_QASYMM8,
    qasymm8_signed = ASSAY_QASYMM8_SIGNED,
    qsymm8_per_channel = ASSAY_QSYMM8_PER_CHANNEL,
    u8 = ASSAY_U8,
    s8 = ASSAY_S8,
    s16 = ASSAY_S16,
    s32 = ASSAY_S32,
};
using enum DataType;

struct TypeInfo {
    enum Family { floating, quantized, integer };

    DataType type;
    /// "F32"
    std::string_view name;
    /// Its part of a case's name: "Float/FP32".
    std::string_view path;
    Family family;
    size_t size;
    /// The finite values that can be stored.
    double lowest;
    double highest;
};

std::span<const TypeInfo> all_types();
const TypeInfo& info(DataType type);

inline bool is_float(DataType type) {
    return type == f32 || type == f16;
}
inline bool is_quantized(DataType type) {
    return type == qasymm8 || type == qasymm8_signed || type == qsymm8_per_channel;
}

std::string to_string(DataType type);
/// Reads "F32", "FP32" or "Float/FP32" in any letter case.
std::optional<DataType> parse_type(std::string_view text);

}  // namespace assay
