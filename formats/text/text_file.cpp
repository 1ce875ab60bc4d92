#include "assay/formats/text/text_file.hpp"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>

#include "assay/framework/core/error.hpp"

namespace assay::formats {
namespace {

using namespace std::string_view_literals;

std::string read_bytes(const std::string& path) {
    std::ifstream in(path, std::ios::binary);
    std::string bytes;
    std::array<char, 65536> block{};
    while (in && bytes.size() <= TextFile::most_bytes) {
        in.read(block.data(), block.size());
        bytes.append(block.data(), in.gcount());
    }
    if (bytes.size() > TextFile::most_bytes) {
        throw InputError(
            fmt::format("{}: a text file may have at most {} MiB", path, TextFile::most_bytes >> 20));
    }
    if (!in.eof()) {
        throw InputError(fmt::format("{}: cannot be read: {}", path, std::strerror(errno)));
    }
    return bytes;
}

/// iconv takes the order of bytes from the mark, whose length tells the encoding.
std::string decoded(std::string bytes, const std::string& path) {
    const bool is_32 = bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv);
    if (!is_32 && !bytes.starts_with("\xff\xfe") && !bytes.starts_with("\xfe\xff")) {
        return bytes;
    }
    const char* encoding = is_32 ? "UTF-32" : "UTF-16";
    std::string text(2 * bytes.size(), '\0');
    char* from = bytes.data();
    char* to = text.data();
    size_t from_left = bytes.size();
    size_t to_left = text.size();
    iconv_t converter = iconv_open("UTF-8", encoding);
    iconv(converter, &from, &from_left, &to, &to_left);
    iconv_close(converter);
    if (from_left != 0) {
        throw InputError(fmt::format("{}: byte {} cannot be read as {}; save the file as UTF-8", path,
                                     bytes.size() - from_left, encoding));
    }
    text.resize(text.size() - to_left);
    return text;
}

/// Byte order marks go wherever they are, since files that were joined have several.
std::string normalised(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> changes{
        {{"\r\n", "\n"}, {"\r", "\n"}, {"\xc2\xa0", " "}, {"\xef\xbb\xbf", ""}}};
    std::string plain;
    plain.reserve(text.size() + 1);
    while (!text.empty()) {
        const auto* change = std::find_if(changes.begin(), changes.end(), [&](const auto& each) {
            return text.front() == each.first.front() && text.starts_with(each.first);
        });
        plain += change == changes.end() ? text.substr(0, 1) : change->second;
        text.remove_prefix(change == changes.end() ? 1 : change->first.size());
    }
    if (!plain.ends_with('\n')) {
        plain += '\n';
    }
    return plain;
}

bool has_content(std::string_view line) {
    if (line.find_first_not_of(" \t\",;") == std::string_view::npos) {
        return false;
    }
    line.remove_prefix(line.find_first_not_of(" \t\""));
    // A row that begins with a spreadsheet's error must not vanish as a comment.
    constexpr std::array errors{"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"};
    return !line.starts_with('#') || std::any_of(errors.begin(), errors.end(),
                                                 [&](const char* error) { return line.starts_with(error); });
}

}  // namespace

TextFile::TextFile(const std::string& path) : TextFile(path, read_bytes(path)) {}

TextFile::TextFile(std::string name, std::string bytes) : path_(std::move(name)) {
    const std::string saved = decoded(std::move(bytes), path_);
    text_ = normalised(saved);
    has_crlf_ = saved.find("\r\n") != std::string::npos;
    has_mark_ = saved.starts_with("\xef\xbb\xbf");
    if (const size_t nul = text_.find('\0'); nul != std::string::npos) {
        fail(nul, "a NUL byte, so this is not plain text; save the file as text or CSV, in UTF-8");
    }
}

std::string_view TextFile::line_at(size_t offset) const {
    return std::string_view(text_).substr(offset, text_.find('\n', offset) - offset);
}

size_t TextFile::next_content(size_t offset) const {
    while (offset < text_.size() && !has_content(line_at(offset))) {
        offset += line_at(offset).size() + 1;
    }
    return std::min(offset, text_.size());
}

std::string TextFile::place(size_t offset) const {
    const std::string_view before = std::string_view(text_).substr(0, std::min(offset, text_.size() - 1));
    const std::string_view line = before.substr(before.rfind('\n') + 1);
    const auto starts_character = [](char byte) { return (byte & 0xc0) != 0x80; };
    return fmt::format("{}:{}:{}", path_, std::count(before.begin(), before.end(), '\n') + 1,
                       std::count_if(line.begin(), line.end(), starts_character) + 1);
}

void TextFile::fail(size_t offset, const std::string& message) const {
    throw InputError(place(offset) + ": " + message);
}

}  // namespace assay::formats
