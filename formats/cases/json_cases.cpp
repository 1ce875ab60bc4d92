#include "assay/formats/cases/json_cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include "assay/formats/text/json_value.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/core/text.hpp"
#include "assay/framework/dataset/dataset.hpp"

namespace assay::formats {

/// Lets a dataset's Value carry a cell, and so its places, through the combinators.
static std::ostream& operator<<(std::ostream& out, const Cell& cell) {
    return out << cell.value.text;
}

namespace {

/// These two bound the work for one row.
constexpr size_t most_columns = 256;
constexpr size_t most_pieces = 256;

struct Part {
    Dataset rows;
    /// The most leaves of the tree that one row is put together from.
    size_t pieces = 1;
};

/// By halves, since concat walks along its parts for every row.
Dataset concat_many(std::span<const Dataset> parts) {
    if (parts.size() <= 8) {
        return concat({parts.begin(), parts.end()});
    }
    const size_t half = parts.size() / 2;
    return concat(concat_many(parts.first(half)), concat_many(parts.subspan(half)));
}

bool is_version(const JsonValue& member) {
    return equal_ignoring_case(member.key(), "version");
}

class Reader {
public:
    Reader(const TextFile& file, const JsonValue& root) : file_(file), root_offset_(root.offset()) {}

    Part read(const JsonValue& node) {
        if (node.is_list()) {
            return read_list(node);
        }
        if (node.is_object()) {
            return read_object(node);
        }
        const size_t after_quote = node.offset() + 1;
        return {make("case", {Value::printed(Cell{{"case", after_quote}, {node.spelling(), after_quote}})})};
    }

private:
    using Combinator = Dataset (*)(const std::vector<Dataset>&);

    Part read_list(const JsonValue& list) {
        std::vector<Dataset> parts;
        size_t size = 0;
        size_t pieces = 1;
        for (const JsonValue& child : list.children()) {
            const Part part = read(child);
            check_size(child.offset(), size += part.rows.size());
            pieces = std::max(pieces, part.pieces);
            parts.push_back(part.rows);
        }
        return {concat_many(parts), pieces};
    }

    /// Plain members make one row, which is combined with the rows of the one combinator.
    Part read_object(const JsonValue& object) {
        Row row;
        std::optional<Part> nested;
        for (const JsonValue& member : object.children()) {
            if (is_remark(member.key()) || (object.offset() == root_offset_ && is_version(member))) {
                continue;
            }
            if (std::optional<Part> part = read_combinator(member)) {
                if (nested) {
                    file_.fail(member.key_field().offset,
                               "an object may have one combinator; put several in \"combine\" or \"concat\"");
                }
                nested = std::move(part);
            } else if (const std::string column = column_of(member.key_field());
                       row.find(column) == nullptr) {
                row.add(column, value_of(member.key_field(), member));
            } else {
                file_.fail(member.key_field().offset, "'" + column + "' is given twice");
            }
        }
        const Part own{table({row})};
        return nested ? joined(object.offset(), combine, {own, *nested}) : own;
    }

    std::optional<Part> read_combinator(const JsonValue& member) {
        static const std::map<std::string, Combinator> side_by_side{
            {"combine", combine}, {"zip", zip}, {"cycle", cycle}, {"pairwise", pairwise}};
        const std::string name = to_lower(trim(member.key()));
        if (name == "make") {
            return read_make(only_column(member, R"({"n": [1, 2, 3]})"));
        }
        if (name == "range") {
            return read_range(only_column(member, R"({"n": [FIRST, END, STEP]})"));
        }
        const auto found = side_by_side.find(name);
        if (found == side_by_side.end() && name != "concat" && name != "cases") {
            return std::nullopt;
        }
        if (!member.is_list() && (name != "cases" || !member.is_object())) {
            file_.fail(member.offset(), "\"" + name + "\" takes a list of rows and combinators");
        }
        return found == side_by_side.end() ? read(member) : read_side_by_side(member, found->second);
    }

    Part read_side_by_side(const JsonValue& list, Combinator combinator) {
        std::vector<Part> parts;
        size_t least_size = 1;
        size_t largest = 1;
        for (const JsonValue& child : list.children()) {
            const size_t size = parts.emplace_back(read(child)).rows.size();
            if (size == 0) {
                file_.fail(child.offset(), "this part has no rows");
            }
            // A huge product is refused before any work is spent on it.
            if (combinator == Combinator{combine}) {
                least_size *= size;
            } else if (combinator == Combinator{pairwise}) {
                least_size = largest * size;
            }
            largest = std::max(largest, size);
            check_size(list.key_field().offset, least_size);
        }
        if (parts.empty()) {
            file_.fail(list.offset(), "expected at least one part");
        }
        return joined(list.key_field().offset, combinator, parts);
    }

    Part joined(size_t offset, Combinator combinator, const std::vector<Part>& parts) const {
        std::vector<Dataset> datasets;
        size_t pieces = 0;
        for (const Part& part : parts) {
            datasets.push_back(part.rows);
            pieces += part.pieces;
        }
        if (pieces > most_pieces) {
            file_.fail(offset, fmt::format("a row may be put together from at most {} parts", most_pieces));
        }
        std::optional<Dataset> rows;
        try {
            rows = combinator(datasets);
        } catch (const InputError& error) {
            file_.fail(offset, error.what());
        }
        check_size(offset, rows->size());
        return {*rows, pieces};
    }

    JsonValue only_column(const JsonValue& member, const char* example) const {
        const std::vector<JsonValue> columns = member.children();
        if (!member.is_object() || columns.size() != 1 || !columns[0].is_list() ||
            columns[0].children().empty()) {
            file_.fail(member.offset(), fmt::format("expected one column and its list, as in {}", example));
        }
        return columns[0];
    }

    Part read_make(const JsonValue& list) {
        check_size(list.key_field().offset, list.children().size());
        const std::string column = column_of(list.key_field());
        std::vector<Value> values;
        for (const JsonValue& child : list.children()) {
            values.push_back(value_of(list.key_field(), child));
        }
        return {make(column, std::move(values))};
    }

    Part read_range(const JsonValue& list) {
        std::vector<int64_t> numbers;
        for (const JsonValue& child : list.children()) {
            const double number = parse_real(child.spelling()).value_or(0.5);
            if (number != std::floor(number) || std::abs(number) > INT32_MAX) {
                file_.fail(child.offset(), "expected a whole number of at most 31 bits");
            }
            numbers.push_back(static_cast<int64_t>(number));
        }
        const int64_t step = numbers.size() == 3 ? numbers[2] : 1;
        if (numbers.size() < 2 || numbers.size() > 3 || (numbers[1] - numbers[0]) * step <= 0) {
            file_.fail(list.offset(),
                       "expected [FIRST, END] or [FIRST, END, STEP], where STEP leads from FIRST towards "
                       "END, which is left out");
        }
        const std::string column = column_of(list.key_field());
        const Dataset plain = range(column, numbers[0], numbers[1], step);
        check_size(list.key_field().offset, plain.size());
        return {Dataset(plain.size(), {column},
                        [=, key = list.key_field(), offset = list.offset()](size_t index, Row& row) {
                            row.add(column, Value::printed(Cell{key, {plain[index][column].text(), offset}}));
                        })};
    }

    std::string column_of(const Field& key) {
        std::string column = to_lower(trim(key.text));
        columns_.insert(column);
        if (columns_.size() > most_columns || key.text.size() > longest_text) {
            file_.fail(key.offset, fmt::format("a file may use at most {} keys, of at most {} bytes",
                                               most_columns, longest_text));
        }
        return column;
    }

    Value value_of(const Field& key, const JsonValue& node) const {
        const std::vector<JsonValue> children = node.children();
        if (node.is_object() || std::ranges::any_of(children, &JsonValue::is_object)) {
            file_.fail(node.offset(),
                       fmt::format("'{}' is not one of cases, make, range, combine, zip, cycle, concat and "
                                   "pairwise, so it takes one value, not objects",
                                   key.text));
        }
        std::vector<std::string> items;
        for (const JsonValue& child : children) {
            if (items.emplace_back(child.spelling()).empty()) {
                file_.fail(
                    child.offset(),
                    key.text + ": expected a whole number, as in [3, 7]; for several cases, use \"make\"");
            }
        }
        const std::string text = node.is_list() ? "[" + join(items, ",") + "]" : node.spelling();
        return Value::printed(Cell{key, {text, node.offset()}});
    }

    void check_size(size_t offset, size_t size) const {
        if (size > most_cases) {
            file_.fail(offset, fmt::format("this makes {} cases or more, and a file may hold at most {}",
                                           size, most_cases));
        }
    }

    const TextFile& file_;
    size_t root_offset_;
    std::set<std::string> columns_;
};

/// The version comes first, since a later one may hold anything.
void check_version(const TextFile& file, const JsonValue& root) {
    for (const JsonValue& member : root.children()) {
        if (is_version(member) && parse_real(member.spelling()) != 1.0) {
            file.fail(member.offset(), "this assay reads only version 1 of case files");
        }
    }
}

}  // namespace

void read_json_cases(const TextFile& file, CaseList& cases) {
    const JsonTree tree(file);
    const JsonValue root = tree.root();
    check_version(file, root);
    const Dataset rows = Reader(file, root).read(root).rows;
    for (size_t index = 0; index < rows.size(); ++index) {
        const Row row = rows[index];
        std::vector<Cell> cells;
        for (const Row::Cell& cell : row.cells()) {
            cells.push_back(cell.value.object<Cell>());
        }
        // The last cell comes from the innermost object, which tells the row best.
        cases.add(cells, cells.empty() ? root.offset() : cells.back().column.offset);
    }
}

}  // namespace assay::formats
