#pragma once

#include <string>
#include <vector>

#include "assay/framework/results/wording.hpp"

namespace assay::report {

/// Columns of text, each as wide as its widest cell.
class Table {
public:
    enum class Align { left, right };

    struct Column {
        std::string heading;
        Align align = Align::left;
    };

    /// `text` may be any bytes.
    struct Cell {
        std::string text;
        Color color = Color::none;
    };

    explicit Table(const std::vector<Column>& columns);

    /// Takes one cell for each column.
    void add_row(std::vector<Cell> cells);

    /// Whole lines, the headings first.
    std::string text(Painter paint) const;

private:
    std::vector<Align> aligns_;
    std::vector<size_t> widths_;
    std::vector<std::vector<Cell>> rows_;
};

}  // namespace assay::report
