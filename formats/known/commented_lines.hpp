// The lines of a list in which comments give the reasons.
#pragma once

#include "assay/formats/text/text_file.hpp"
#include "assay/framework/results/known_results.hpp"

namespace assay::formats {

struct CommentedLine {
    /// Without the spaces around it. It points into the file's text.
    std::string_view text;
    /// Counted from 0.
    size_t number = 0;
    /// The last comment above it, unless a blank line comes between.
    std::string comment_above;

    /// For the name or the pattern on this line. A comment after it is a better reason than one above.
    KnownResults::Listing listing(const TextFile& file, std::string entry,
                                  std::string_view comment_after) const;
};

/// Those that are neither blank nor comments.
std::vector<CommentedLine> commented_lines(const TextFile& file);

/// Where the '#' stands that follows a space or a tab, or else the size of the text.
size_t start_of_comment(std::string_view text);

}  // namespace assay::formats
