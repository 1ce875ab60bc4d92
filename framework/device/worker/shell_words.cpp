#include "assay/framework/device/worker/shell_words.hpp"

#include "assay/framework/core/error.hpp"

namespace assay {
namespace {

bool is_one_of(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
}

}  // namespace

std::vector<std::string> shell_words(std::string_view command) {
    std::vector<std::string> words;
    bool in_word = false;
    char quote = 0;
    for (size_t at = 0; at < command.size(); ++at) {
        const char letter = command[at];
        if (quote == 0 && is_one_of(letter, " \t\r\n")) {
            in_word = false;
            continue;
        }
        if (!in_word) {
            words.emplace_back();
            in_word = true;
        }
        const bool escapes = letter == '\\' && at + 1 < command.size() &&
                             (quote == 0 || (quote == '"' && is_one_of(command[at + 1], "\"\\$`")));
        if (escapes) {
            words.back() += command[++at];
        } else if (quote == 0 && is_one_of(letter, "'\"")) {
            quote = letter;
        } else if (letter == quote) {
            quote = 0;
        } else {
            words.back() += letter;
        }
    }
    if (quote != 0) {
        throw InputError(std::string("the quote ") + quote + " of the launcher is not closed");
    }
    return words;
}

}  // namespace assay
