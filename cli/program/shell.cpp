#include "assay/cli/program/shell.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "assay/framework/results/wording.hpp"

namespace assay::cli {
namespace {

bool is_plain(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 ||
           std::string_view("_./@=:,+%-").find(character) != std::string_view::npos;
}

std::string with_escapes(std::string_view text) {
    std::string word = "$'";
    for (const char character : text) {
        word += is_plain(character) ? std::string(1, character)
                                    : fmt::format("\\{:03o}", static_cast<unsigned char>(character));
    }
    return word + "'";
}

std::string quote(std::string_view text) {
    if (!text.empty() && std::all_of(text.begin(), text.end(), is_plain)) {
        return std::string(text);
    }
    if (report::printable(text) != text || text.find_first_of("\n\t") != std::string_view::npos) {
        return with_escapes(text);
    }
    std::string word = "'";
    for (const char character : text) {
        word += character == '\'' ? "'\\''" : std::string(1, character);
    }
    return word + "'";
}

}  // namespace

std::string shell_command(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) {
        line += (line.empty() ? "" : " ") + quote(word);
    }
    return line;
}

}  // namespace assay::cli
