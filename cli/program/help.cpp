#include "assay/cli/program/help.hpp"

#include <fmt/core.h>

#include <sstream>

namespace assay::cli {
namespace {

constexpr size_t page_width = 100;

/// A term, and its description in a column that starts at `indent`.
std::string entry(const std::string& term, const std::string& description, size_t indent) {
    std::string text;
    std::string line = "  " + term + " ";
    std::istringstream words(description);
    bool first = true;
    for (std::string word; words >> word; first = false) {
        if (first ? line.size() >= indent : line.size() + 1 + word.size() > page_width) {
            text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
            line.clear();
        }
        line += std::string(line.size() < indent ? indent - line.size() : 1, ' ') + word;
    }
    return text + line + "\n";
}

std::string usage_line(const CommandInfo& command, const Options& options) {
    std::string line = fmt::format("Usage: assay {} [options]", command.name);
    for (const Option& option : options.all()) {
        if (!option.name.starts_with("--")) {
            line += " " + option.name + (option.kind == Option::Kind::positionals ? "..." : "");
        }
    }
    return line + "\n";
}

}  // namespace

std::string program_help() {
    std::string text =
        "assay checks accelerated tensor operators against their references.\n\n"
        "Usage: assay [COMMAND] [options]\n"
        "       assay COMMAND --help\n"
        "       assay --version\n\nCommands:\n";
    for (const CommandInfo& command : commands()) {
        text += entry(command.name, command.summary, 14);
    }
    return text + "\nExit code: 0 all as expected, 1 a case failed, 2 no verdict.\n";
}

std::string command_help(const CommandInfo& command, const Options& options) {
    std::string text = usage_line(command, options) + command.summary + ".\n";
    std::string heading;
    for (const Option& option : options.all()) {
        if (option.heading != heading) {
            heading = option.heading;
            text += "\n" + heading + ":\n";
        }
        text +=
            entry(option.name + (option.value_name.empty() ? "" : " ") + option.value_name, option.help, 32);
    }
    text += command.examples.size() == 1 ? "\nExample:\n" : "\nExamples:\n";
    for (const std::string& example : command.examples) {
        text += "  " + example + "\n";
    }
    return text;
}

}  // namespace assay::cli
