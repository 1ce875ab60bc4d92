#include "assay/formats/known/commented_lines.hpp"

#include <algorithm>

#include "assay/formats/text/format_line.hpp"
#include "assay/framework/core/text.hpp"

namespace assay::formats {
namespace {

/// Every case that a comment covers carries it into the reports.
constexpr size_t longest_reason = 300;

/// A spreadsheet puts quotes around a comment, and separators after it.
std::string_view words_of(std::string_view comment) {
    comment.remove_prefix(std::min(comment.find_first_not_of("\"# \t"), comment.size()));
    return comment.substr(0, std::min(comment.find_last_not_of("\",; \t") + 1, longest_reason));
}

}  // namespace

KnownResults::Listing CommentedLine::listing(const TextFile& file, std::string entry,
                                             std::string_view comment_after) const {
    const std::string comment(words_of(comment_after).empty() ? comment_above : words_of(comment_after));
    return {std::move(entry), file.path() + ":" + std::to_string(number + 1),
            std::string(listed_in) + file.path() + (comment.empty() ? "" : ": ") + comment};
}

std::vector<CommentedLine> commented_lines(const TextFile& file) {
    check_format_line(file);
    std::vector<CommentedLine> lines;
    std::string comment;
    bool follows_comment = false;
    size_t content = file.next_content(0);
    for (size_t offset = 0, number = 0; offset < file.text().size(); ++number) {
        const std::string_view line = file.line_at(offset);
        const bool is_comment = offset != content && line.find('#') != std::string_view::npos;
        if (offset == content) {
            lines.push_back({trim(line), number, comment});
            content = file.content_after(offset);
        } else if (!is_comment || !follows_comment || comment.empty()) {
            comment = words_of(line);
        } else if (!words_of(line).empty() && comment.size() < longest_reason) {
            comment.append(" ").append(words_of(line));
        }
        follows_comment = is_comment;
        offset += line.size() + 1;
    }
    return lines;
}

size_t start_of_comment(std::string_view text) {
    return std::min({text.find(" #"), text.find("\t#"), text.size() - 1}) + 1;
}

}  // namespace assay::formats
