// Text and numbers, the same in every locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

/// Keeps empty parts, so there is always at least one.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string_view trim(std::string_view text);
/// ASCII letters only.
std::string to_lower(std::string_view text);
bool equal_ignoring_case(std::string_view first, std::string_view second);

/// Nothing, unless the whole text is a number.
std::optional<int64_t> parse_integer(std::string_view text);
std::optional<double> parse_real(std::string_view text);

/// The shortest text that reads back as the same value. It has no '+', which names may not hold.
std::string shortest_text(float value);
std::string shortest_text(double value);

}  // namespace assay
