#include "assay/tools/onnx/element.hpp"

#include <algorithm>
#include <array>

namespace assay::formats::onnx {
namespace {

using Pair = std::pair<Element, DataType>;
constexpr std::array pairs{Pair{Element::float32, f32}, Pair{Element::float16, f16},
                           Pair{Element::uint8, u8},    Pair{Element::boolean, u8},
                           Pair{Element::int8, s8},     Pair{Element::int16, s16},
                           Pair{Element::int64, s32},   Pair{Element::int32, s32}};

}  // namespace

std::optional<DataType> type_of(Element element) {
    const auto* const found = std::ranges::find(pairs, element, &Pair::first);
    return found != pairs.end() ? std::optional(found->second) : std::nullopt;
}

Element element_of(DataType type) {
    const auto* const found = std::ranges::find(pairs, type, &Pair::second);
    return found != pairs.end() ? found->first : Element::undefined;
}

std::string name_of(Element element) {
    constexpr std::array names{"no plain tensor", "float32", "uint8",     "int8",       "uint16",  "int16",
                               "int32",           "int64",   "string",    "bool",       "float16", "float64",
                               "uint32",          "uint64",  "complex64", "complex128", "bfloat16"};
    const auto number = static_cast<uint64_t>(element);
    return number < names.size() ? names[number] : "of type " + std::to_string(number);
}

}  // namespace assay::formats::onnx
