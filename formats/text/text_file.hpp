// A text file that a person wrote, and the places in it that messages name.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay::formats {

/// A piece of a file's text.
struct Field {
    std::string text;
    /// Of its start, in TextFile::text().
    size_t offset = 0;
};

class TextFile {
public:
    static constexpr size_t most_bytes = size_t{32} << 20;

    /// Reads UTF-8, or UTF-16 or UTF-32 with a byte order mark, from a file or a pipe. Throws InputError.
    explicit TextFile(const std::string& path);
    /// The same for bytes that are part of a file. Messages call them `name`.
    TextFile(std::string name, std::string bytes);

    const std::string& path() const { return path_; }
    /// UTF-8 without a mark. Every line ends in '\n', and no-break spaces are plain ones.
    const std::string& text() const { return text_; }

    /// How the file was saved, for one that is written back.
    bool has_crlf() const { return has_crlf_; }
    bool has_mark() const { return has_mark_; }

    /// The line that begins at `offset`, without its end.
    std::string_view line_at(size_t offset) const;
    /// The start of the first line from `offset` on that is no comment and holds more than spaces, quotes
    /// and separators; the text's size if there is none.
    size_t next_content(size_t offset) const;
    /// The same, from the line after the one at `offset`.
    size_t content_after(size_t offset) const { return next_content(offset + line_at(offset).size() + 1); }

    /// "path:line:column", both counted from 1, the column in characters.
    std::string place(size_t offset) const;
    /// Throws InputError that begins with the place.
    [[noreturn]] void fail(size_t offset, const std::string& message) const;

private:
    std::string path_;
    std::string text_;
    bool has_crlf_ = false;
    bool has_mark_ = false;
};

}  // namespace assay::formats
