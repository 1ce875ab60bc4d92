#include "assay/formats/text/csv.hpp"

#include <fmt/core.h>

#include "assay/framework/core/text.hpp"

namespace assay::formats {
namespace {

std::string read_quoted(const TextFile& file, size_t& offset) {
    const std::string& text = file.text();
    const size_t opening = offset;
    std::string content;
    while (text[offset] == '"') {
        const size_t closing = text.find('"', offset + 1);
        if (closing == std::string::npos) {
            file.fail(opening, "this quote is never closed");
        }
        content.append(offset == opening ? "" : "\"").append(text, offset + 1, closing - offset - 1);
        offset = closing + 1;
    }
    return content;
}

size_t past_brackets(const std::string& text, size_t offset) {
    if (text[offset] != '[' && text[offset] != '(') {
        return offset;
    }
    const size_t next = text.find_first_of("[]()\n", offset + 1);
    return text[next] == ']' || text[next] == ')' ? next : offset;
}

/// Leaves `offset` at the separator or the line's end.
Field read_field(const TextFile& file, size_t& offset, char separator) {
    const std::string& text = file.text();
    const char* spaces = separator == '\t' ? " " : " \t";
    const std::string ends{separator, '\n'};
    const size_t start = offset = text.find_first_not_of(spaces, offset);
    if (text[start] != '"') {
        offset = text.find_first_of(ends, past_brackets(text, start));
        return {std::string(trim(std::string_view(text).substr(start, offset - start))), start};
    }
    const std::string content = read_quoted(file, offset);
    offset = text.find_first_not_of(spaces, offset);
    if (ends.find(text[offset]) == std::string::npos) {
        file.fail(offset, fmt::format("expected {} or the line's end after the closing quote",
                                      separator == '\t' ? "a tab" : fmt::format("'{}'", separator)));
    }
    return {std::string(trim(content)), start + 1};
}

}  // namespace

std::vector<Field> read_record(const TextFile& file, size_t& offset, char separator) {
    std::vector<Field> fields;
    do {
        if (fields.size() == most_fields) {
            file.fail(offset, fmt::format("a row may have at most {} fields", most_fields));
        }
        fields.push_back(read_field(file, offset, separator));
    } while (file.text()[offset++] == separator);
    return fields;
}

}  // namespace assay::formats
