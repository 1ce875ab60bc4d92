#include "assay/cli/values.hpp"

#include <fmt/core.h>

#include <charconv>

#include "assay/cli/unknown_word.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/core/text.hpp"

namespace assay::cli {
namespace {

template <typename Number>
Number parse_number(std::string_view text, Number least, Number most, std::string_view kind) {
    Number value{};
    const char* end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    if (error != std::errc() || stop != end || !(value >= least && value <= most)) {
        throw InputError(fmt::format("expected a {} from {} to {}", kind, least, most));
    }
    return value;
}

}  // namespace

uint64_t parse_whole(std::string_view text, uint64_t least, uint64_t most) {
    return parse_number(text, least, most, "whole number");
}

double parse_decimal(std::string_view text, double least, double most) {
    return parse_number(text, least, most, "number");
}

std::vector<std::string> parse_list(std::string_view text) {
    std::vector<std::string> items;
    for (const std::string& part : split(text, ',')) {
        if (items.emplace_back(trim(part)).empty()) {
            throw InputError("expected words between commas, and one is empty");
        }
    }
    return items;
}

std::string one_of(const std::vector<std::string>& words) {
    std::string text;
    for (size_t i = 0; i < words.size(); ++i) {
        text += i == 0 ? "" : i + 1 == words.size() ? " or " : ", ";
        text += words[i];
    }
    return text;
}

size_t parse_word(std::string_view text, const std::vector<std::string>& words) {
    for (size_t i = 0; i < words.size(); ++i) {
        if (equal_ignoring_case(text, words[i])) {
            return i;
        }
    }
    throw UnknownWord(words);
}

}  // namespace assay::cli
