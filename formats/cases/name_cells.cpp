#include "assay/formats/cases/name_cells.hpp"

#include <algorithm>

#include "assay/framework/core/text.hpp"
#include "assay/framework/suite/registry.hpp"
#include "assay/framework/suite/suite.hpp"

namespace assay::formats {
namespace {

Field part_of(const Field& whole, size_t start, size_t size = std::string::npos) {
    return {whole.text.substr(start, size), whole.offset + start};
}

std::vector<Field> split_field(const Field& whole, char separator) {
    std::vector<Field> parts;
    size_t offset = whole.offset;
    for (const std::string& part : split(whole.text, separator)) {
        parts.push_back({part, offset});
        offset += part.size() + 1;
    }
    return parts;
}

/// Either of two signs will do, so that a mistake in the other is reported as what it is.
bool begins_with_backend(const std::vector<Field>& path) {
    const std::vector<std::shared_ptr<const Fixture>> fixtures = registered_fixtures();
    const auto is_second = [&](const auto& fixture) {
        return equal_ignoring_case(fixture->op, path[1].text);
    };
    return path.size() >= 4 && (parse_type(path[2].text + "/" + path[3].text) ||
                                std::any_of(fixtures.begin(), fixtures.end(), is_second));
}

}  // namespace

std::vector<Cell> cells_of_name(const TextFile& file, const Field& name) {
    const size_t at = std::min(name.text.find('@'), name.text.size());
    const Field head = part_of(name, 0, at);
    const std::vector<Field> path = split_field(head, '/');
    const size_t first = begins_with_backend(path) ? 1 : 0;
    if (path.size() < first + 4 || trim(path.front().text).empty() || trim(path.back().text).empty()) {
        file.fail(name.offset,
                  "'" + name.text +
                      "' is not of the form [BACKEND/]OPERATOR/Float/FP32/TEST@name=value:name=value");
    }
    std::vector<Cell> cells;
    const auto add = [&](const char* column, const Field& value) {
        cells.push_back({{column, value.offset}, value});
    };
    if (first == 1) {
        add("backend", path[0]);
    }
    add("operator", path[first]);
    add("type", {path[first + 1].text + "/" + path[first + 2].text, path[first + 1].offset});
    add("test", part_of(head, path[first + 3].offset - head.offset));
    if (at + 1 >= name.text.size()) {
        return cells;
    }
    for (const Field& part : split_field(part_of(name, at + 1), ':')) {
        const size_t equals = part.text.find('=');
        if (equals == std::string::npos || equals == 0 || equals + 1 == part.text.size()) {
            file.fail(part.offset, "'" + part.text + "' is not of the form name=value");
        }
        cells.push_back({part_of(part, 0, equals), part_of(part, equals + 1)});
    }
    return cells;
}

}  // namespace assay::formats
