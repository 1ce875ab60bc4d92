// Reading the values of options. Each function throws InputError with what it would have accepted.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace assay::cli {

/// Decimal digits only.
uint64_t parse_whole(std::string_view text, uint64_t least, uint64_t most);

/// With a decimal point, whatever the locale.
double parse_decimal(std::string_view text, double least, double most);

/// Bytes, from "500M" or "1.5 GiB". A K is 1024.
uint64_t parse_size(std::string_view text);
/// What parse_size() reads, to three digits.
std::string size_text(uint64_t bytes);

/// The items between commas, without the spaces around them. None may be empty.
std::vector<std::string> parse_list(std::string_view text);

/// "a, b or c".
std::string one_of(const std::vector<std::string>& words);

/// The position of `text` in `words`, in any letter case.
size_t parse_word(std::string_view text, const std::vector<std::string>& words);

template <typename Value>
Value parse_choice(std::string_view text, const std::vector<std::pair<std::string, Value>>& choices) {
    std::vector<std::string> words;
    words.reserve(choices.size());
    for (const auto& choice : choices) {
        words.push_back(choice.first);
    }
    return choices[parse_word(text, words)].second;
}

}  // namespace assay::cli
