#include "assay/framework/results/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

namespace assay::report {
namespace {

bool is_continuation(char byte) {
    return (static_cast<uint8_t>(byte) & 0xC0) == 0x80;
}

/// Leaves out the C1 controls, which terminals obey, and what XML 1.0 forbids.
bool is_printable(uint32_t code) {
    return (code >= 0xA0 && code < 0xD800) || (code >= 0xE000 && code < 0xFFFE) ||
           (code >= 0x10000 && code <= 0x10FFFF);
}

/// The bytes of the printable character that `text` begins with, or 0.
size_t printable_length(std::string_view text) {
    const auto lead = static_cast<uint8_t>(text.front());
    if (lead < 0x80) {
        return (lead >= ' ' && lead != 0x7F) || lead == '\n' || lead == '\t' ? 1 : 0;
    }
    const size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC0 || lead >= 0xF8 || text.size() < length) {
        return 0;
    }
    uint32_t code = lead & (0x7FU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if (!is_continuation(byte)) {
            return 0;
        }
        code = code << 6 | (static_cast<uint8_t>(byte) & 0x3FU);
    }
    constexpr std::array<uint32_t, 5> least_for_length{0, 0, 0x80, 0x800, 0x10000};
    return code >= least_for_length[length] && is_printable(code) ? length : 0;
}

}  // namespace

std::string printable(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        const size_t plain =
            std::ranges::find_if(bytes, [](char each) { return each < ' ' || each > '~'; }) - bytes.begin();
        const size_t length = plain > 0 ? plain : printable_length(bytes);
        if (length > 0) {
            text += bytes.substr(0, length);
        } else if (!bytes.starts_with("\r\n")) {
            text += fmt::format("\\x{:02x}", static_cast<uint8_t>(bytes.front()));
        }
        bytes.remove_prefix(std::max<size_t>(length, 1));
    }
    return text;
}

std::string one_line(std::string_view bytes) {
    std::string text = printable(bytes);
    std::replace(text.begin(), text.end(), '\n', ' ');
    std::replace(text.begin(), text.end(), '\t', ' ');
    text.erase(text.find_last_not_of(' ') + 1);
    return text;
}

std::vector<std::string_view> split_lines(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find('\n')));
        text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
    }
    return lines;
}

size_t display_width(std::string_view text) {
    return text.size() - std::count_if(text.begin(), text.end(), is_continuation);
}

std::string shorten(std::string_view text, size_t width) {
    if (display_width(text) <= width) {
        return std::string(text);
    }
    const size_t dots = std::min<size_t>(3, width);
    size_t end = 0;
    for (size_t kept = 0; kept < width - dots; ++kept) {
        do {
            ++end;
        } while (is_continuation(text[end]));
    }
    return std::string(text.substr(0, end)).append(dots, '.');
}

std::string count_of(size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string share_text(double share) {
    if (!std::isfinite(share)) {
        return "infinite";
    }
    if (share > 0 && share < 0.01) {
        return "<1%";
    }
    return share < 10 ? fmt::format("{:.0f}%", share * 100) : fmt::format("{:.3g}x", share);
}

std::string duration_text(double seconds) {
    if (seconds < 9.95) {
        return fmt::format("{:.1f} s", seconds);
    }
    const long long whole = std::llround(seconds);
    if (whole < 60) {
        return fmt::format("{} s", whole);
    }
    if (whole < 3600) {
        return fmt::format("{} min {} s", whole / 60, whole % 60);
    }
    return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::string Painter::operator()(Color color, std::string_view text) const {
    constexpr std::array codes{"", "1;31", "1;32", "1;33", "2", "1"};
    if (!enabled || color == Color::none) {
        return std::string(text);
    }
    return fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<size_t>(color)], text);
}

}  // namespace assay::report
