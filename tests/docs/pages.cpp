#include "assay/tests/docs/pages.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>

#include "assay/cli/program/command.hpp"
#include "assay/framework/core/text.hpp"
#include "assay/framework/device/worker/shell_words.hpp"
#include "assay/framework/results/pattern.hpp"

namespace assay::test {
namespace {

namespace fs = std::filesystem;

const fs::path root = ASSAY_SOURCE_DIR;

bool ends_command(const std::string& word) {
    return word == "|" || word == "&&" || word == "||" || word.starts_with('>') || word.starts_with("2>");
}

std::optional<ShownCommand> command_in(const Line& line) {
    static const Pattern start(
        R"(^ *(\$ |rerun: )?(env (VARIABLES )?)?(\w+=\S+ )*(oclgrind )?((build/)?assay|scripts/\w+|cc)( |$))");
    static const Pattern program(R"(^((build/)?assay|scripts/\w+|cc)$)");
    if (!start.found_in(line.text)) {
        return std::nullopt;
    }
    std::string text(trim(line.text.substr(0, line.text.find(" #"))));
    text = text.substr(0, text.find(" ["));
    const Words words = shell_words(text);
    const auto first = words.begin() + (words[0] == "$" || words[0] == "rerun:" ? 1 : 0);
    const auto name =
        std::find_if(first, words.end(), [](const auto& word) { return program.found_in(word); });
    return ShownCommand{.place = line.place,
                        .program = name->ends_with("assay") || *name == "scripts/run" ? "assay" : *name,
                        .arguments = {name + 1, std::find_if(name, words.end(), ends_command)},
                        .has_prefix = name != first,
                        .fails = words[0] == "rerun:"};
}

/// Whether the output that follows a prompt has a failure.
bool shows_failure(const std::vector<Line>& lines, size_t prompt) {
    for (size_t i = prompt + 1; i < lines.size() && (lines[i].is_code || lines[i].text.empty()); ++i) {
        if (trim(lines[i].text).starts_with("$ ")) {
            break;
        }
        if (trim(lines[i].text).starts_with("FAIL")) {
            return true;
        }
    }
    return false;
}

}  // namespace

std::string read_source(const fs::path& from_root) {
    std::ostringstream text;
    text << std::ifstream(root / from_root).rdbuf();
    return text.str();
}

Page parse_page(const fs::path& path, const std::string& text) {
    Page page{path, {}};
    bool fenced = false;
    bool may_indent = true;
    size_t number = 0;
    for (const std::string& line : split(text, '\n')) {
        ++number;
        const bool is_fence = line.starts_with("```");
        fenced = fenced != is_fence;
        const bool is_code = fenced || is_fence || (may_indent && line.starts_with("    "));
        may_indent = is_code || line.empty();
        if (is_code && !page.lines.empty() && page.lines.back().text.ends_with(" \\")) {
            page.lines.back().text.pop_back();
            page.lines.back().text += line;
        } else {
            page.lines.push_back({path.string() + ":" + std::to_string(number), line, is_code});
        }
    }
    return page;
}

std::vector<Page> pages() {
    std::vector<Page> all{parse_page("README.md", read_source("README.md"))};
    for (const fs::path& file : fs::recursive_directory_iterator(root / "docs")) {
        if (file.extension() == ".md") {
            all.push_back(parse_page(file.lexically_relative(root), read_source(file)));
        }
    }
    std::ranges::sort(all, {}, &Page::path);
    return all;
}

std::vector<Page> help_pages() {
    std::vector<Page> all;
    for (const cli::CommandInfo& info : cli::commands()) {
        Page& page = all.emplace_back(Page{"assay " + info.name + " --help", {}});
        const std::string help = assay({info.name, "--help"}).out;
        for (const std::string& line : lines_of(help.substr(help.rfind("\nExample")))) {
            page.lines.push_back({page.path, line, true});
        }
    }
    return all;
}

std::vector<Line> code_spans(const Page& page) {
    std::vector<Line> spans;
    for (const Line& line : page.lines) {
        const Words parts = split(line.text, '`');
        for (size_t i = 1; !line.is_code && i + 1 < parts.size(); i += 2) {
            spans.push_back({line.place, parts[i]});
        }
    }
    return spans;
}

std::vector<ShownCommand> commands_in_blocks(const Page& page) {
    std::vector<ShownCommand> commands;
    for (size_t i = 0; i < page.lines.size(); ++i) {
        const Line& line = page.lines[i];
        if (std::optional<ShownCommand> command = line.is_code ? command_in(line) : std::nullopt) {
            command->fails |= trim(line.text).starts_with("$ ") && shows_failure(page.lines, i);
            commands.push_back(*command);
        }
    }
    return commands;
}

std::vector<ShownCommand> commands_in_spans(const Page& page) {
    std::vector<ShownCommand> commands;
    for (const Line& span : code_spans(page)) {
        if (const std::optional<ShownCommand> command = command_in(span)) {
            commands.push_back(*command);
        }
    }
    return commands;
}

}  // namespace assay::test
