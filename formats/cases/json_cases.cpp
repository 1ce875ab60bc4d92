#include "assay/formats/cases/json_cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include "assay/formats/text/json_tree.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/core/text.hpp"
#include "assay/framework/dataset/dataset.hpp"

namespace assay::formats {

/// Lets a dataset's Value carry a cell, and so its places, through the combinators.
static std::ostream& operator<<(std::ostream& out, const Cell& cell) {
    return out << cell.value.text;
}

namespace {

using Kind = JsonNode::Kind;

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

class Reader {
public:
    explicit Reader(const TextFile& file) : file_(file) {}

    Part read(const JsonNode& node) {
        if (node.kind == Kind::list) {
            return read_list(node);
        }
        if (node.kind == Kind::object) {
            return read_object(node);
        }
        const size_t after_quote = node.value.offset + 1;
        return {make("case", {Value::printed(Cell{{"case", after_quote}, {node.value.text, after_quote}})})};
    }

private:
    using Combinator = Dataset (*)(const std::vector<Dataset>&);

    Part read_list(const JsonNode& list) {
        std::vector<Dataset> parts;
        size_t size = 0;
        size_t pieces = 1;
        for (const JsonNode& child : list.children) {
            const Part part = read(child);
            check_size(child.value.offset, size += part.rows.size());
            pieces = std::max(pieces, part.pieces);
            parts.push_back(part.rows);
        }
        return {concat_many(parts), pieces};
    }

    /// Plain members make one row, which is combined with the rows of the one combinator.
    Part read_object(const JsonNode& object) {
        Row row;
        std::optional<Part> nested;
        for (const JsonNode& member : object.children) {
            if (is_remark(member.key.text)) {
                continue;
            }
            if (std::optional<Part> part = read_combinator(member)) {
                if (nested) {
                    file_.fail(member.key.offset,
                               "an object may have one combinator; put several in \"combine\" or \"concat\"");
                }
                nested = std::move(part);
            } else if (const std::string column = column_of(member.key); row.find(column) == nullptr) {
                row.add(column, value_of(member.key, member));
            } else {
                file_.fail(member.key.offset, "'" + column + "' is given twice");
            }
        }
        const Part own{table({row})};
        return nested ? joined(object.value.offset, combine, {own, *nested}) : own;
    }

    std::optional<Part> read_combinator(const JsonNode& member) {
        static const std::map<std::string, Combinator> side_by_side{
            {"combine", combine}, {"zip", zip}, {"cycle", cycle}, {"pairwise", pairwise}};
        const std::string name = to_lower(trim(member.key.text));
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
        if (member.kind != Kind::list && (name != "cases" || member.kind != Kind::object)) {
            file_.fail(member.value.offset, "\"" + name + "\" takes a list of rows and combinators");
        }
        return found == side_by_side.end() ? read(member) : read_side_by_side(member, found->second);
    }

    Part read_side_by_side(const JsonNode& list, Combinator combinator) {
        std::vector<Part> parts;
        size_t least_size = 1;
        size_t largest = 1;
        for (const JsonNode& child : list.children) {
            const size_t size = parts.emplace_back(read(child)).rows.size();
            if (size == 0) {
                file_.fail(child.value.offset, "this part has no rows");
            }
            // A huge product is refused before any work is spent on it.
            if (combinator == Combinator{combine}) {
                least_size *= size;
            } else if (combinator == Combinator{pairwise}) {
                least_size = largest * size;
            }
            largest = std::max(largest, size);
            check_size(list.key.offset, least_size);
        }
        if (parts.empty()) {
            file_.fail(list.value.offset, "expected at least one part");
        }
        return joined(list.key.offset, combinator, parts);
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

    const JsonNode& only_column(const JsonNode& member, const char* example) const {
        if (member.kind != Kind::object || member.children.size() != 1 ||
            member.children[0].kind != Kind::list || member.children[0].children.empty()) {
            file_.fail(member.value.offset,
                       fmt::format("expected one column and its list, as in {}", example));
        }
        return member.children[0];
    }

    Part read_make(const JsonNode& list) {
        check_size(list.key.offset, list.children.size());
        const std::string column = column_of(list.key);
        std::vector<Value> values;
        for (const JsonNode& child : list.children) {
            values.push_back(value_of(list.key, child));
        }
        return {make(column, std::move(values))};
    }

    Part read_range(const JsonNode& list) {
        std::vector<int64_t> numbers;
        for (const JsonNode& child : list.children) {
            const double number = parse_real(child.value.text).value_or(0.5);
            if (number != std::floor(number) || std::abs(number) > INT32_MAX) {
                file_.fail(child.value.offset, "expected a whole number of at most 31 bits");
            }
            numbers.push_back(static_cast<int64_t>(number));
        }
        const int64_t step = numbers.size() == 3 ? numbers[2] : 1;
        if (numbers.size() < 2 || numbers.size() > 3 || (numbers[1] - numbers[0]) * step <= 0) {
            file_.fail(list.value.offset,
                       "expected [FIRST, END] or [FIRST, END, STEP], where STEP leads from FIRST towards "
                       "END, which is left out");
        }
        const std::string column = column_of(list.key);
        const Dataset plain = range(column, numbers[0], numbers[1], step);
        check_size(list.key.offset, plain.size());
        return {Dataset(plain.size(), {column},
                        [=, key = list.key, offset = list.value.offset](size_t index, Row& row) {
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

    Value value_of(const Field& key, const JsonNode& node) const {
        const auto is_object = [](const JsonNode& each) { return each.kind == Kind::object; };
        if (is_object(node) || std::any_of(node.children.begin(), node.children.end(), is_object)) {
            file_.fail(node.value.offset,
                       fmt::format("'{}' is not one of cases, make, range, combine, zip, cycle, concat and "
                                   "pairwise, so it takes one value, not objects",
                                   key.text));
        }
        for (const JsonNode& child : node.children) {
            if (child.value.text.empty()) {
                file_.fail(
                    child.value.offset,
                    key.text + ": expected a whole number, as in [3, 7]; for several cases, use \"make\"");
            }
        }
        std::vector<std::string> items(node.children.size());
        std::transform(node.children.begin(), node.children.end(), items.begin(),
                       [](const JsonNode& child) { return child.value.text; });
        const std::string text = node.kind == Kind::list ? "[" + join(items, ",") + "]" : node.value.text;
        return Value::printed(Cell{key, {text, node.value.offset}});
    }

    void check_size(size_t offset, size_t size) const {
        if (size > most_cases) {
            file_.fail(offset, fmt::format("this makes {} cases or more, and a file may hold at most {}",
                                           size, most_cases));
        }
    }

    const TextFile& file_;
    std::set<std::string> columns_;
};

/// The version comes first, since a later one may hold anything.
void take_version(const TextFile& file, JsonNode& root) {
    const auto is_version = [](const JsonNode& member) {
        return equal_ignoring_case(member.key.text, "version");
    };
    for (const JsonNode& member : root.children) {
        if (is_version(member) && parse_real(member.value.text) != 1.0) {
            file.fail(member.value.offset, "this assay reads only version 1 of case files");
        }
    }
    std::erase_if(root.children, is_version);
}

}  // namespace

void read_json_cases(const TextFile& file, CaseList& cases) {
    JsonNode root = read_json(file);
    take_version(file, root);
    const Dataset rows = Reader(file).read(root).rows;
    for (size_t index = 0; index < rows.size(); ++index) {
        const Row row = rows[index];
        std::vector<Cell> cells;
        for (const Row::Cell& cell : row.cells()) {
            cells.push_back(cell.value.object<Cell>());
        }
        // The last cell comes from the innermost object, which tells the row best.
        cases.add(cells, cells.empty() ? root.value.offset : cells.back().column.offset);
    }
}

}  // namespace assay::formats
