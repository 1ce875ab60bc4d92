#include "assay/report/console/table.hpp"

#include <algorithm>
#include <utility>

namespace assay::report {

Table::Table(const std::vector<Column>& columns) : widths_(columns.size()) {
    std::vector<Cell> headings;
    for (const Column& column : columns) {
        aligns_.push_back(column.align);
        headings.push_back({column.heading, Color::bold});
    }
    add_row(std::move(headings));
}

void Table::add_row(std::vector<Cell> cells) {
    cells.resize(widths_.size());
    for (size_t i = 0; i < cells.size(); ++i) {
        cells[i].text = one_line(cells[i].text);
        widths_[i] = std::max(widths_[i], display_width(cells[i].text));
    }
    rows_.push_back(std::move(cells));
}

std::string Table::text(Painter paint) const {
    std::string text;
    for (const std::vector<Cell>& row : rows_) {
        std::string line;
        for (size_t i = 0; i < row.size(); ++i) {
            const size_t padding = widths_[i] - display_width(row[i].text);
            const size_t before = aligns_[i] == Align::right ? padding : 0;
            line.append(before, ' ')
                .append(paint(row[i].color, row[i].text))
                .append(padding - before + 2, ' ');
        }
        line.erase(line.find_last_not_of(' ') + 1);
        text += line + "\n";
    }
    return text;
}

}  // namespace assay::report
