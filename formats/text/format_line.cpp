#include "assay/formats/text/format_line.hpp"

#include <algorithm>

#include "assay/framework/core/text.hpp"

namespace assay::formats {

void check_format_line(const TextFile& file) {
    constexpr std::string_view start = "assay format ";
    const size_t end = file.next_content(0);
    for (size_t offset = 0; offset < end; offset += file.line_at(offset).size() + 1) {
        // A spreadsheet puts quotes around a comment, and separators after it.
        std::string_view words = file.line_at(offset);
        words.remove_prefix(std::min(words.find_first_not_of("\"# \t"), words.size()));
        words = words.substr(0, words.find_last_not_of("\",; \t") + 1);
        if (!equal_ignoring_case(words.substr(0, start.size()), start)) {
            continue;
        }
        const int64_t version = parse_integer(trim(words.substr(start.size()))).value_or(1);
        if (version != 1) {
            file.fail(offset, "this file has version " + std::to_string(version) +
                                  ", and this assay reads only version 1");
        }
    }
}

}  // namespace assay::formats
