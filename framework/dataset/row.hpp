#pragma once

#include <initializer_list>
#include <vector>

#include "assay/framework/spec/value.hpp"

namespace assay {

/// Named values, in order.
class Row {
public:
    struct Cell {
        std::string column;
        Value value;
        bool operator==(const Cell&) const = default;
    };

    Row() = default;
    Row(std::initializer_list<Cell> cells);
    /// Reads "n=3:bias=true". Throws InputError.
    static Row parse(std::string_view text);

    /// Throws InputError if the row has this column already.
    void add(std::string column, Value value);
    void append(const Row& other);
    /// Adds the column, or replaces its value.
    void set(const std::string& column, Value value);

    const Value* find(std::string_view column) const;
    /// Throws InputError if the row lacks this column.
    const Value& operator[](std::string_view column) const;
    const std::vector<Cell>& cells() const { return cells_; }

    /// What `parse` reads.
    std::string text() const;
    bool operator==(const Row&) const = default;

private:
    std::vector<Cell> cells_;
};

}  // namespace assay
