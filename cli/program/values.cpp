#include "assay/cli/program/values.hpp"

#include <fmt/core.h>

#include <charconv>

#include "assay/cli/program/unknown_word.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/core/text.hpp"

namespace assay::cli {
namespace {

constexpr std::string_view size_units = "KMGT";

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

uint64_t parse_size(std::string_view text) {
    const std::string lower = to_lower(text);
    const size_t digits = std::min(lower.find_first_not_of("0123456789."), lower.size());
    const std::optional<double> number = parse_real(lower.substr(0, digits));
    const std::string_view unit = trim(std::string_view(lower).substr(digits));
    double factor = 1;
    for (const char letter : to_lower(size_units)) {
        factor *= 1024;
        for (const char* ending : {"", "b", "ib"}) {
            if (number && unit == letter + std::string(ending) && *number * factor < 0x1p62) {
                return static_cast<uint64_t>(*number * factor);
            }
        }
    }
    throw InputError("expected a size with K, M, G or T, such as 500M");
}

std::string size_text(uint64_t bytes) {
    double size = static_cast<double>(bytes) / 1024;
    size_t unit = 0;
    for (; size >= 1000 && unit + 1 < size_units.size(); ++unit) {
        size /= 1024;
    }
    return fmt::format("{:.3g}{}", size, size_units[unit]);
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
