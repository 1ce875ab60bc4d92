#include "assay/tools/qualify/suites/conversions/source.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "assay/framework/core/text.hpp"

namespace assay::driver::conversions {
namespace {

constexpr std::string_view operand_names = "abcd";

constexpr const char* opencl_start = R"(kernel void run(global uint* out, global const uint* in, uint n) {
    const uint i = get_global_id(0);
)";

constexpr const char* glsl_start = R"(#version 310 es
layout(local_size_x = {}) in;
layout(std430, binding = 0) buffer OutWords {{ uint out_words[]; }};
layout(std430, binding = 1) readonly buffer InWords {{ uint in_words[]; }};
layout(std430, binding = 2) buffer OutFloats {{ float out_floats[]; }};
layout(std430, binding = 3) readonly buffer InFloats {{ float in_floats[]; }};
layout(location = 0) uniform uint n;
void main() {{
    uint i = gl_GlobalInvocationID.x;
)";

using Lines = std::vector<std::string>;

size_t width_of(const Operand& operand, const Call& call) {
    return operand.is_shared ? 1 : call.width;
}

std::string opencl_type(DataType type, size_t width = 1) {
    return type_name(Language::opencl_c, type, width);
}

// These do without vloadn and vstoren, so that a defect of those is not laid at every function's door.

std::string opencl_load(const Operand& operand, const Call& call, const std::string& pointer) {
    const size_t width = width_of(operand, call);
    if (width == 1) {
        return fmt::format("{}[{} * i]", pointer, call.width);
    }
    return width == 3 ? fmt::format("({0})({1}[3 * i], {1}[3 * i + 1], {1}[3 * i + 2])",
                                    opencl_type(operand.type, 3), pointer)
                      : fmt::format("((global const {}*){})[i]", opencl_type(operand.type, width), pointer);
}

std::string opencl_store(const Call& call) {
    const std::string type = opencl_type(call.result, call.width);
    if (call.width == 3) {
        return fmt::format("{} v = {}; r[3 * i] = v.x; r[3 * i + 1] = v.y; r[3 * i + 2] = v.z;", type,
                           call.code);
    }
    return fmt::format("{}[i] = {};", call.width == 1 ? "r" : "((global " + type + "*)r)", call.code);
}

Lines opencl_lines(const Call& call, size_t first_operand, size_t result) {
    Lines lines{
        fmt::format("global {0}* r = (global {0}*)(out + {1} * n);", opencl_type(call.result), result)};
    for (size_t position = 0; position < call.operands.size(); ++position) {
        const Operand& operand = call.operands[position];
        const char name = operand_names[position];
        const std::string pointer = fmt::format("{}{}", call.access == Access::loads ? "" : "p", name);
        lines.push_back(fmt::format("global const {0}* {1} = (global const {0}*)(in + {2} * n);",
                                    opencl_type(operand.type), pointer, first_operand + position));
        if (call.access != Access::loads) {
            lines.push_back(fmt::format("{} {} = {};", opencl_type(operand.type, width_of(operand, call)),
                                        name, opencl_load(operand, call, pointer)));
        }
    }
    lines.push_back(call.access == Access::stores ? call.code + ";" : opencl_store(call));
    return lines;
}

/// How many words or floats a shader's vector takes.
size_t words_of(DataType type, size_t width) {
    return size_of(type) * width / 4;
}

std::string glsl_place(std::string_view way, DataType type, size_t region, size_t width, size_t word) {
    return fmt::format("{}_{}[{}u * n + {}u * i + {}u]", way, is_wide_float(type) ? "floats" : "words",
                       region, words_of(type, width), word);
}

Lines glsl_lines(const Call& call, size_t first_operand, size_t result) {
    Lines lines;
    for (size_t position = 0; position < call.operands.size(); ++position) {
        const Operand& operand = call.operands[position];
        const size_t width = width_of(operand, call);
        Lines places;
        for (size_t word = 0; word < words_of(operand.type, width); ++word) {
            places.push_back(glsl_place("in", operand.type, first_operand + position, call.width, word));
        }
        lines.push_back(fmt::format("{0} {1} = {0}({2});", type_name(Language::glsl, operand.type, width),
                                    operand_names[position], join(places, ", ")));
    }
    const std::string type = type_name(Language::glsl, call.result, call.width);
    if (!call.before.empty()) {
        lines.push_back(fmt::format("{} x, y; {};", type, call.before));
    }
    lines.push_back(fmt::format("{} r = {};", type, call.code));
    const size_t words = words_of(call.result, call.width);
    for (size_t word = 0; word < words; ++word) {
        lines.push_back(fmt::format("{} = {}(r{});", glsl_place("out", call.result, result, call.width, word),
                                    is_wide_float(call.result) ? "float" : "uint",
                                    words == 1 ? "" : fmt::format("[{}]", word)));
    }
    return lines;
}

bool needs_fp16(const Call& call) {
    return call.access == Access::values && (is_narrow(call.result) || is_narrow(call.operands[0].type));
}

}  // namespace

std::string width_suffix(size_t width) {
    return width == 1 ? "" : std::to_string(width);
}

std::string type_name(Language language, DataType type, size_t width) {
    static const std::map<DataType, std::string> scalars{{u8, "uchar"},  {s8, "char"},  {u16, "ushort"},
                                                         {s16, "short"}, {u32, "uint"}, {s32, "int"},
                                                         {f16, "half"},  {f32, "float"}};
    const std::string& scalar = scalars.at(type);
    if (language == Language::opencl_c) {
        return scalar + width_suffix(width);
    }
    if (size_of(type) < 4) {
        return "uint";
    }
    return width == 1 ? scalar : fmt::format("{}vec{}", is_float(type) ? "" : scalar.substr(0, 1), width);
}

std::string source_of(Language language, std::span<const Call> calls) {
    const bool is_glsl = language == Language::glsl;
    std::string source = is_glsl ? fmt::format(glsl_start, group_size) : opencl_start;
    if (!is_glsl && std::any_of(calls.begin(), calls.end(), needs_fp16)) {
        source.insert(0, "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n");
    }
    size_t operands = 0;
    for (size_t index = 0; index < calls.size(); ++index) {
        const Call& call = calls[index];
        const Lines lines = (is_glsl ? glsl_lines : opencl_lines)(call, operands, index);
        source += fmt::format("    if (i < n / {}u) {{\n        {}\n    }}\n", call.width,
                              join(lines, "\n        "));
        operands += call.operands.size();
    }
    return source + "}\n";
}

std::string call_text(Language language, const Call& call, const Values& values) {
    Lines operands;
    for (size_t position = 0; position < call.operands.size(); ++position) {
        const Operand& operand = call.operands[position];
        operands.push_back(fmt::format(
            "{} {} = {}", type_name(language, operand.type, width_of(operand, call)), operand_names[position],
            element_text(pattern_of(values[position], operand.type), operand.type)));
    }
    return fmt::format("{}{} of {}", call.before.empty() ? "" : call.before + "; ", call.code,
                       join(operands, ", "));
}

uint32_t pattern_of(double value, DataType type) {
    if (is_narrow(type) && std::isnan(value)) {
        return bits_of(value, type) | (std::bit_cast<uint64_t>(value) >> half_payload_shift) % 1024;
    }
    if (is_float(type)) {
        return bits_of(value, type);
    }
    return static_cast<uint32_t>(static_cast<int64_t>(value) & (greatest(type) - least(type)));
}

}  // namespace assay::driver::conversions
