#include "assay/tools/search/columns.hpp"

#include <algorithm>

#include "assay/framework/suite/call_of.hpp"

namespace assay::search {
namespace {

constexpr int64_t multiply_adds_per_element = 100;

int64_t size_of(const Case& which, const Call& call) {
    int64_t elements = 0;
    for (const Operand& operand : call.operands) {
        elements += operand.count();
    }
    const auto& multiply_adds = which.specification().multiply_adds;
    const bool is_run = which.test().computes();
    return std::max(elements, is_run && multiply_adds ? multiply_adds(call) / multiply_adds_per_element : 0);
}

}  // namespace

std::vector<Column> columns_of(const Case& which) {
    std::vector<Column> columns;
    for (Parameter& parameter : which.test().fixture->all_parameters()) {
        const Value& value = which.row()[parameter.name];
        columns.push_back({std::move(parameter), value});
    }
    for (const auto& [name, value] : which.row().cells()) {
        if (name.find('.') != std::string::npos) {
            const auto kind = name.ends_with(".shape") ? Parameter::Kind::shape : Parameter::Kind::word;
            columns.push_back({{name, kind}, value});
        }
    }
    return columns;
}

Numbers numbers_in(const std::vector<Column>& columns) {
    Numbers numbers;
    for (const Column& column : columns) {
        const Shape list = column.has_numbers() ? column.value.shape() : Shape();
        for (size_t index = 0; index < list.size(); ++index) {
            numbers.push_back({column.name(), index, list[index], column.has_sizes()});
        }
    }
    return numbers;
}

Row with_numbers(Row row, const Numbers& numbers) {
    for (const Number& number : numbers) {
        Shape list = row[number.column].shape();
        list.at(number.index) = number.value;
        row.set(number.column, list);
    }
    return row;
}

Row with_value(Row row, const std::string& column, Value value) {
    row.set(column, std::move(value));
    return row;
}

Row without(const Row& row, const std::string& column) {
    Row rest;
    for (const Row::Cell& cell : row.cells()) {
        if (cell.column != column) {
            rest.add(cell.column, cell.value);
        }
    }
    return rest;
}

Numbers scaled(Numbers numbers, int64_t from, int64_t to) {
    for (Number& number : numbers) {
        number.value = number.value / from * to;
    }
    return numbers;
}

std::optional<SizedCase> valid_case(const Test& test, const Row& row) {
    static const Profile profile = Profile::parse("ieee");
    try {
        Case which(test, row);
        const Call call = check_call(which);
        if (test.computes() && test.fills && fills_of(which, call, profile).empty()) {
            return std::nullopt;
        }
        const int64_t size = size_of(which, call);
        return SizedCase{std::move(which), size};
    } catch (const std::exception&) {
        // A user's fixture may meet a row that its author never thought of with any exception.
        return std::nullopt;
    }
}

}  // namespace assay::search
