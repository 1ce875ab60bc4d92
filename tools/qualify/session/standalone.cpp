#include "assay/tools/qualify/session/standalone.hpp"

#include <fmt/core.h>

#include "assay/framework/core/text.hpp"

namespace assay::driver {
namespace {

constexpr size_t most_bytes = size_t{1} << 20;
constexpr size_t widest_line = 100;

bool is_plain(char character) {
    return character >= ' ' && character <= '~';
}

/// A backslash would join the next line to the comment, and so would its trigraph.
std::string comment_of(const std::string& text) {
    std::string comment;
    for (std::string line : split(text, '\n')) {
        std::replace_if(
            line.begin(), line.end(),
            [](char each) { return !is_plain(each) || each == '\\' || each == '?'; }, '.');
        comment += line.empty() ? "//\n" : "// " + line + "\n";
    }
    return comment;
}

std::string literal_of(std::string_view text) {
    std::string literal = "\"";
    for (size_t at = 0; at < text.size(); ++at) {
        const char character = text[at];
        if (character == '\n') {
            literal += at + 1 < text.size() ? "\\n\"\n    \"" : "\\n";
        } else if (character == '"' || character == '\\' || (character == '?' && literal.back() == '?')) {
            literal.append("\\").push_back(character);
        } else {
            literal += is_plain(character) ? std::string(1, character)
                                           : fmt::format("\\{:03o}", static_cast<uint8_t>(character));
        }
    }
    return literal + '"';
}

std::string array_of(std::string_view declaration, const std::vector<std::string>& items) {
    std::string text = fmt::format("static const {}[] = {{", declaration);
    size_t width = widest_line;
    for (const std::string& item : items) {
        const bool wraps = width + item.size() + 2 > widest_line;
        width = (wraps ? 3 : width) + item.size() + 2;
        text += (wraps ? "\n    " : " ") + item + ",";
    }
    return text + "\n};\n";
}

/// Contents are written as words, which most elements are. A buffer of one repeated word needs no table.
std::string buffers_text(const Script& script) {
    std::string text;
    std::vector<std::string> entries;
    for (const Script::Buffer& buffer : script.buffers) {
        Bytes padded = buffer.contents;
        padded.resize(std::max<size_t>((padded.size() + 3) / 4 * 4, 4));
        std::vector<uint32_t> words = elements_of<uint32_t>(padded);
        words.resize(std::adjacent_find(words.begin(), words.end(), std::not_equal_to()) == words.end()
                         ? 1
                         : std::min(words.size(), most_bytes));
        std::vector<std::string> items(words.size());
        std::transform(words.begin(), words.end(), items.begin(),
                       [](uint32_t word) { return fmt::format("0x{:08x}", word); });
        text += array_of(fmt::format("uint32_t words{}", entries.size()), items);
        entries.push_back(fmt::format("{{{}, words{}, {}}}", buffer.bytes, entries.size(), words.size()));
    }
    return text + array_of("struct buffer buffers", entries);
}

std::string launches_text(const Script& script) {
    constexpr std::array kinds{"WHOLE_BUFFER", "BUFFER_PART", "LOCAL_MEMORY", "NUMBER"};
    std::string text;
    std::vector<std::string> sources;
    std::vector<std::string> entries;
    for (const Script::Launch& launch : script.launches) {
        const size_t source = std::find(sources.begin(), sources.end(), launch.source) - sources.begin();
        if (source == sources.size()) {
            sources.push_back(launch.source);
            text +=
                fmt::format("static const char source{}[] =\n    {};\n", source, literal_of(launch.source));
        }
        std::vector<std::string> arguments;
        for (const Script::Argument& each : launch.arguments) {
            arguments.push_back(
                fmt::format("{{{}, {}u, {}, {}}}", kinds.at(each.kind), each.value, each.offset, each.bytes));
        }
        text += array_of(fmt::format("struct argument arguments{}", entries.size()), arguments);
        const auto& global = launch.global_size;
        const auto& local = launch.local_size;
        entries.push_back(fmt::format("{{source{}, {}, {}, {{{}, {}, {}}}, {{{}, {}, {}}}, arguments{}, {}}}",
                                      source, literal_of(launch.options), literal_of(launch.kernel),
                                      global[0], global[1], global[2], local[0], local[1], local[2],
                                      entries.size(), arguments.size()));
    }
    return text + array_of("struct launch launches", entries);
}

std::string checks_text(const std::vector<Wanted>& all) {
    std::string text;
    std::vector<std::string> entries;
    for (const Wanted& wanted : all) {
        std::vector<std::string> ranges;
        for (const Wanted::Range& range : wanted.ranges()) {
            ranges.push_back(fmt::format("{{{}, 0x{:x}, 0x{:x}}}", range.index, range.low, range.high));
        }
        text += array_of(fmt::format("struct allowed allowed{}", entries.size()), ranges);
        entries.push_back(fmt::format("{{{}, {}, {}, allowed{}, {}}}", wanted.buffer(),
                                      size_of(wanted.element()), is_wide_float(wanted.element()) ? 1 : 0,
                                      entries.size(), ranges.size()));
    }
    entries.emplace_back("{0, 0, 0, NULL, 0}");
    return text + array_of("struct check checks", entries);
}

}  // namespace

std::string standalone_program(const Probe& probe, Language language, const std::string& device,
                               const std::string& story) {
    const bool is_glsl = language == Language::glsl;
    const auto part = [](const char* name) { return standalone_parts().at(name); };
    std::string program = comment_of(fmt::format(
        "{}\n\n    cc defect.c -o defect {} && ./defect [part of a device's name]\n\n"
        "The exit code is 0 if all is well, 2 if there is no such device, and else the defect has shown.",
        story, is_glsl ? "-lEGL -lGLESv2" : "-lOpenCL"));
    program += fmt::format("{}\nstatic const char default_device[] = {};\n\n{}\n{}\n{}\n{}\n{}\n{}",
                           part("tables.c.in"), literal_of(device), launches_text(probe.script),
                           buffers_text(probe.script), checks_text(probe.wanted), part("sharing.c.in"),
                           part(is_glsl ? "gles.c.in" : "opencl.c.in"), part("main.c.in"));
    return program.size() <= most_bytes ? program : "";
}

}  // namespace assay::driver
