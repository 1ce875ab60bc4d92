// Text for people: what drivers and users wrote made safe to show, and numbers made easy to read.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::report {

/// Any bytes as UTF-8 that a terminal shows and XML allows. Newlines and tabs stay, CRLF becomes a newline,
/// and other control characters and invalid bytes are spelt \xNN.
std::string printable(std::string_view bytes);

/// Like printable(), with a space for each newline and tab.
std::string one_line(std::string_view bytes);

/// The lines of `text`, without their ends.
std::vector<std::string_view> split_lines(std::string_view text);

/// The characters in valid UTF-8.
size_t display_width(std::string_view text);

/// Valid UTF-8 cut to `width` characters, the last three being dots if any were lost.
std::string shorten(std::string_view text, size_t width);

/// "1 case", "2 cases".
std::string count_of(size_t count, std::string_view noun);

/// "0.4 s", "42 s", "3 min 5 s", "2 h 10 min".
std::string duration_text(double seconds);

/// "<1%", "42%", "31x", "infinite".
std::string share_text(double share);

enum class Color { none, red, green, yellow, dim, bold };

/// Wraps text in a terminal's colour codes, or does not.
struct Painter {
    bool enabled = false;

    std::string operator()(Color color, std::string_view text) const;
};

}  // namespace assay::report
