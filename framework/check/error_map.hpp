// Reduces the marks of an output's elements to a picture that loses no wrong one.
#pragma once

#include "assay/framework/numeric/shape.hpp"

namespace assay {

/// Where in an output the errors are: rows of equal length, with a character for each block of elements.
/// '0' to '9' give the largest share of its bound that an element used, in tenths; 'X' marks a block with a
/// wrong element, and 'U' one whose wrong elements were never written.
struct ErrorMap {
    /// Which output and fill this is, and how its elements were arranged.
    std::string caption;
    std::vector<std::string> rows;
};

/// An output as a table: its last axis runs across, and all others down.
struct MarkGrid {
    /// `marks` are those of marks_of(). The grid has at most `most_columns` x `most_rows` blocks.
    MarkGrid(const Shape& shape, std::string_view marks, int64_t most_columns, int64_t most_rows);

    /// In elements: the whole table, and one block. The last blocks may hold fewer.
    int64_t columns;
    int64_t rows;
    int64_t block_columns;
    int64_t block_rows;
    /// The worst mark of each block.
    std::vector<std::string> blocks;
};

/// At most 48 x 20 characters. `subject` begins the caption.
ErrorMap error_map_of(const std::string& subject, const Shape& shape, std::string_view marks);

}  // namespace assay
