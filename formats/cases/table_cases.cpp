#include "assay/formats/cases/table_cases.hpp"

#include <fmt/core.h>

#include <set>

#include "assay/formats/text/csv.hpp"
#include "assay/framework/core/text.hpp"

namespace assay::formats {
namespace {

constexpr size_t lines_searched = 20;
constexpr size_t longest_header = 65536;

std::optional<char> separator_of_header(std::string_view line) {
    std::string plain = to_lower(line.substr(0, longest_header));
    std::erase(plain, '"');
    std::optional<char> best;
    size_t most = 0;
    for (const char separator : {',', ';', '\t'}) {
        const std::vector<std::string> columns = split(plain, separator);
        for (const std::string& column : columns) {
            if ((trim(column) == "operator" || trim(column) == "case") && columns.size() > most) {
                best = separator;
                most = columns.size();
            }
        }
    }
    return best;
}

/// Excel's "sep=;".
bool names_separator(std::string_view line) {
    return to_lower(line.substr(0, 4)) == "sep=" && trim(line).size() <= 5;
}

std::vector<Field> read_columns(const TextFile& file, size_t& offset, char separator) {
    std::vector<Field> columns = read_record(file, offset, separator);
    while (!columns.empty() && columns.back().text.empty()) {
        columns.pop_back();
    }
    std::set<std::string> seen;
    for (const Field& column : columns) {
        if (!column.text.empty() && !is_remark(column.text) && !seen.insert(to_lower(column.text)).second) {
            file.fail(column.offset, "the header has this column twice");
        }
    }
    return columns;
}

std::vector<Cell> cells_of(const TextFile& file, const std::vector<Field>& columns,
                           const std::vector<Field>& fields) {
    // Nobody can tell which field a short row lacks.
    if (fields.size() < columns.size()) {
        file.fail(
            fields.back().offset,
            fmt::format("this row ends after field {}, and the header has {}; give an empty field for a "
                        "default, and put # before a remark",
                        fields.size(), columns.size()));
    }
    std::vector<Cell> cells;
    for (size_t i = 0; i < fields.size(); ++i) {
        if (fields[i].text.empty()) {
            continue;
        }
        if (i >= columns.size() || columns[i].text.empty()) {
            file.fail(fields[i].offset,
                      fmt::format("field {} has no name in the header; name it, or put a value "
                                  "that holds the separator in quotes",
                                  i + 1));
        }
        if (!is_remark(columns[i].text)) {
            cells.push_back({columns[i], fields[i]});
        }
    }
    return cells;
}

}  // namespace

std::optional<Header> find_header(const TextFile& file) {
    size_t first = file.next_content(0);
    if (names_separator(file.line_at(first))) {
        first = file.content_after(first);
    }
    size_t at = first;
    for (size_t count = 0; count < lines_searched && at < file.text().size(); ++count) {
        if (const std::optional<char> separator = separator_of_header(file.line_at(at))) {
            if (at != first) {
                file.fail(first, "this line is above the table's header; remove it, or put # before it");
            }
            return Header{at, *separator};
        }
        at = file.content_after(at);
    }
    return std::nullopt;
}

void read_table_cases(const TextFile& file, const Header& header, CaseList& cases) {
    size_t offset = header.offset;
    const std::vector<Field> columns = read_columns(file, offset, header.separator);
    while ((offset = file.next_content(offset)) < file.text().size()) {
        const size_t start = offset;
        const std::vector<Cell> cells = cells_of(file, columns, read_record(file, offset, header.separator));
        if (!cells.empty()) {
            cases.add(cells, start);
        }
    }
}

}  // namespace assay::formats
