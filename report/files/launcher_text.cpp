#include "assay/report/files/launcher_text.hpp"

#include <algorithm>

namespace assay::report {
namespace {

size_t length_of_first_word(std::string_view command) {
    bool is_quoted = false;
    size_t end = 0;
    for (; end < command.size() && (is_quoted || command[end] != ' '); ++end) {
        if (command[end] == '\'') {
            is_quoted = !is_quoted;
        } else if (command[end] == '\\' && !is_quoted) {
            ++end;
        }
    }
    return std::min(end, command.size());
}

}  // namespace

std::string without_launcher(std::string_view command) {
    std::string hidden;
    for (std::string_view before; !command.empty();) {
        const std::string_view word = command.substr(0, length_of_first_word(command));
        hidden += before == "--launcher" && word != "''" ? launcher_placeholder : word;
        hidden += command.substr(word.size(), 1);
        command.remove_prefix(std::min(word.size() + 1, command.size()));
        before = word;
    }
    return hidden;
}

}  // namespace assay::report
