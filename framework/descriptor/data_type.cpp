#include "assay/framework/descriptor/data_type.hpp"

#include <array>
#include <cfloat>

#include "assay/framework/core/text.hpp"

namespace assay {
namespace {

// In the order of the enumerators.
constexpr std::array<TypeInfo, 9> types{{
    {f32, "F32", "Float/FP32", TypeInfo::floating, 4, -FLT_MAX, FLT_MAX},
    {f16, "F16", "Float/FP16", TypeInfo::floating, 2, -65504, 65504},
    {qasymm8, "QASYMM8", "Quantized/QASYMM8", TypeInfo::quantized, 1, 0, 255},
    {qasymm8_signed, "QASYMM8_SIGNED", "Quantized/QASYMM8_SIGNED", TypeInfo::quantized, 1, -128, 127},
    {qsymm8_per_channel, "QSYMM8_PER_CHANNEL", "Quantized/QSYMM8_PER_CHANNEL", TypeInfo::quantized, 1, -128,
     127},
    {u8, "U8", "Integer/U8", TypeInfo::integer, 1, 0, 255},
    {s8, "S8", "Integer/S8", TypeInfo::integer, 1, -128, 127},
    {s16, "S16", "Integer/S16", TypeInfo::integer, 2, INT16_MIN, INT16_MAX},
    {s32, "S32", "Integer/S32", TypeInfo::integer, 4, INT32_MIN, INT32_MAX},
}};

}  // namespace

std::span<const TypeInfo> all_types() {
    return types;
}

const TypeInfo& info(DataType type) {
    return types.at(static_cast<size_t>(type) - 1);
}

std::string to_string(DataType type) {
    return std::string(info(type).name);
}

std::optional<DataType> parse_type(std::string_view text) {
    for (const TypeInfo& each : types) {
        for (const std::string_view word :
             {each.name, each.path, each.path.substr(each.path.find('/') + 1)}) {
            if (equal_ignoring_case(text, word)) {
                return each.type;
            }
        }
    }
    return std::nullopt;
}

}  // namespace assay
