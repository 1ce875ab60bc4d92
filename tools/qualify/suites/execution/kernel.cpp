#include "assay/tools/qualify/suites/execution/kernel.hpp"

#include <fmt/core.h>

#include "assay/framework/core/text.hpp"

namespace assay::driver::execution {
namespace {

struct Macro {
    std::string_view head;
    const char* opencl;
    const char* glsl;
};

constexpr std::array<Macro, 9> macros{{
    {"LOCAL_ID(axis)", "((uint)get_local_id(axis))", "gl_LocalInvocationID[axis]"},
    {"LOCAL_SIZE(axis)", "((uint)get_local_size(axis))", "gl_WorkGroupSize[axis]"},
    {"GROUP_ID(axis)", "((uint)get_group_id(axis))", "gl_WorkGroupID[axis]"},
    {"GROUPS(axis)", "((uint)get_num_groups(axis))", "gl_NumWorkGroups[axis]"},
    {"GLOBAL_ID(axis)", "((uint)get_global_id(axis))", "gl_GlobalInvocationID[axis]"},
    {"SYNC_LOCAL", "barrier(CLK_LOCAL_MEM_FENCE)", "memoryBarrierShared(); barrier()"},
    {"SYNC_GLOBAL", "barrier(CLK_GLOBAL_MEM_FENCE)", "memoryBarrierBuffer(); barrier()"},
    {"INT(x)", "as_int(x)", "int(x)"},
    {"UINT(x)", "as_uint(x)", "uint(x)"},
}};

constexpr std::array<std::pair<const char*, const char*>, 3> ids{{
    {"item", "(LOCAL_ID(2) * LOCAL_SIZE(1) + LOCAL_ID(1)) * LOCAL_SIZE(0) + LOCAL_ID(0)"},
    {"items", "LOCAL_SIZE(0) * LOCAL_SIZE(1) * LOCAL_SIZE(2)"},
    {"id", "GLOBAL_ID(0)"},
}};

// A vendor reads these sources, so each holds only the ids and macros that it uses.
bool mentions(std::string_view text, std::string_view word) {
    const auto is_in_word = [&](size_t at) {
        return at < text.size() &&
               (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
    };
    for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        if (!is_in_word(at - 1) && !is_in_word(at + word.size())) {
            return true;
        }
    }
    return false;
}

std::string statements_of(const Kernel& kernel) {
    std::string text;
    for (const auto& [name, value] : ids) {
        text += mentions(kernel.body, name) ? fmt::format("\n    uint {} = {};", name, value) : "";
    }
    return text + kernel.body + "\n}\n";
}

std::string macros_for(const std::string& statements, Language language) {
    std::string text;
    for (const auto& [head, opencl, glsl] : macros) {
        if (mentions(statements, head.substr(0, head.find('(')))) {
            text += fmt::format("#define {} {}\n", head, language == Language::glsl ? glsl : opencl);
        }
    }
    return text;
}

std::string opencl_source(const Kernel& kernel) {
    const std::string statements = statements_of(kernel);
    std::vector<std::string> parameters;
    for (const auto& [type, name] : kernel.buffers) {
        parameters.push_back(fmt::format("global {}* {}", type, name));
    }
    for (const std::string& name : kernel.numbers) {
        parameters.push_back("uint " + name);
    }
    if (!kernel.local_argument.empty()) {
        parameters.push_back("local uint* " + kernel.local_argument);
    }
    std::string text = kernel.extension.empty()
                           ? ""
                           : fmt::format("#pragma OPENCL EXTENSION {} : enable\n", kernel.extension);
    text += macros_for(statements, Language::opencl_c) + "kernel void run(" + join(parameters, ", ") + ") {";
    for (const auto& [type, name] : kernel.locals) {
        text += fmt::format("\n    local {} {};", type, name);
    }
    return text + statements;
}

std::string glsl_source(const Kernel& kernel, const Size& group) {
    const std::string statements = statements_of(kernel);
    std::string text = "#version 310 es\n";
    text += kernel.extension.empty() ? "" : fmt::format("#extension {} : require\n", kernel.extension);
    text += macros_for(statements, Language::glsl);
    text += fmt::format("layout(local_size_x = {}, local_size_y = {}, local_size_z = {}) in;\n", group[0],
                        group[1], group[2]);
    for (size_t point = 0; point < kernel.buffers.size(); ++point) {
        text += fmt::format("layout(std430, binding = {0}) {1}buffer Block{0} {{ {2} {3}[]; }};\n", point,
                            mentions(statements, "SYNC_GLOBAL") ? "coherent " : "",
                            kernel.buffers[point].type, kernel.buffers[point].name);
    }
    for (size_t location = 0; location < kernel.numbers.size(); ++location) {
        text += fmt::format("layout(location = {}) uniform uint {};\n", location, kernel.numbers[location]);
    }
    for (const auto& [type, name] : kernel.locals) {
        text += fmt::format("shared {} {};\n", type, name);
    }
    return text + "void main() {" + statements;
}

}  // namespace

Limits::Limits(const Session& session)
    : items(session.number(
          in_language(session, "CL_DEVICE_MAX_WORK_GROUP_SIZE", "GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS"))),
      group(),
      local_bytes(session.number(
          in_language(session, "CL_DEVICE_LOCAL_MEM_SIZE", "GL_MAX_COMPUTE_SHARED_MEMORY_SIZE"))) {
    const std::string name =
        in_language(session, "CL_DEVICE_MAX_WORK_ITEM_SIZES", "GL_MAX_COMPUTE_WORK_GROUP_SIZE");
    for (size_t axis = 0; axis < group.size(); ++axis) {
        group[axis] = std::min<size_t>(items, session.number(fmt::format("{}[{}]", name, axis)));
    }
}

size_t steps_allowed(const Size& group, const Size& groups) {
    constexpr size_t steps_to_start_a_group = 8;
    const size_t of_a_group = most_steps_of_a_launch / volume(groups);
    return (of_a_group - std::min(of_a_group, steps_to_start_a_group)) / volume(group);
}

Script::Launch launch(const Session& session, const Kernel& kernel, std::vector<Script::Argument> arguments,
                      const Size& group, const Size& groups, size_t steps) {
    const Limits limits(session);
    Size all{};
    for (size_t axis = 0; axis < all.size(); ++axis) {
        if (group[axis] > limits.group[axis] || volume(group) > limits.items) {
            session.skip(fmt::format("the device has no groups of {}x{}x{}", group[0], group[1], group[2]));
        }
        all[axis] = group[axis] * groups[axis];
    }
    if (steps > steps_allowed(group, groups)) {
        throw std::logic_error(
            fmt::format("{} items of {} steps each might trip a GPU's watchdog", volume(all), steps));
    }
    return {session.language() == Language::glsl ? glsl_source(kernel, group) : opencl_source(kernel),
            std::move(arguments), all, group};
}

Size group_of(const Session& session) {
    const std::string& text = session.row()["group"].text();
    Size group{1, 1, 1};
    if (text == "most") {
        group[0] = Limits(session).group[0];
        return group;
    }
    const std::vector<std::string> extents = split(text, 'x');
    for (size_t axis = 0; axis < extents.size(); ++axis) {
        group.at(axis) = static_cast<size_t>(Value(extents[axis]).integer());
    }
    return group;
}

size_t axis_of(const Session& session) {
    return std::string_view("xyz").find(session.row()["axis"].text());
}

std::string in_language(const Session& session, const std::string& opencl, const std::string& glsl) {
    return session.language() == Language::glsl ? glsl : opencl;
}

Words random_words(const Session& session, size_t count) {
    Words words(count);
    for (size_t index = 0; index < count; ++index) {
        words[index] = static_cast<uint32_t>(session.random().bits(index));
    }
    return words;
}

Script::Argument number(size_t value) {
    return Script::Argument::number(static_cast<uint32_t>(value));
}

uint32_t scrambled(uint32_t value, size_t steps) {
    for (; steps > 0; --steps) {
        value = value * 1664525U + (value >> 27) + 1U;
    }
    return value;
}

}  // namespace assay::driver::execution
