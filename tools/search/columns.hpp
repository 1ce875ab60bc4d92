// A row as shrinking and exploring see it: columns of known kinds, and the whole numbers in them.
#pragma once

#include "assay/framework/suite/case.hpp"

namespace assay::search {

struct Column {
    /// A change to a tensor, such as weights.shape, has a parameter too, without a default.
    Parameter parameter;
    Value value;

    const std::string& name() const { return parameter.name; }
    bool is(Parameter::Kind kind) const { return parameter.kind == kind; }
    bool is_change() const { return name().find('.') != std::string::npos; }
    /// The case's name has it.
    bool is_spelled() const { return value != parameter.default_value; }
    /// The case's name has it, and a row need not.
    bool is_option() const { return is_change() || (parameter.default_value && is_spelled()); }
    bool has_sizes() const { return is(Parameter::Kind::size) || is(Parameter::Kind::shape); }
    bool has_numbers() const {
        return has_sizes() || is(Parameter::Kind::integer) || is(Parameter::Kind::integers);
    }
};

/// All but `type`.
std::vector<Column> columns_of(const Case& which);

/// One whole number of a row.
struct Number {
    std::string column;
    size_t index;
    int64_t value;
    /// It cannot be less than 1.
    bool is_size;
};
using Numbers = std::vector<Number>;

Numbers numbers_in(const std::vector<Column>& columns);

Row with_numbers(Row row, const Numbers& numbers);
Row with_value(Row row, const std::string& column, Value value);
/// A parameter that is left out is at its default.
Row without(const Row& row, const std::string& column);

/// The numbers, each times `to` / `from`. All must be multiples of `from`.
Numbers scaled(Numbers numbers, int64_t from, int64_t to);

struct SizedCase {
    Case which;
    /// The elements of all its tensors, or a hundredth of its multiply-adds if that is more.
    int64_t size;
};

/// Nothing unless the row makes a case of this test that can be run.
std::optional<SizedCase> valid_case(const Test& test, const Row& row);

}  // namespace assay::search
