// From the rows of any kind of case file to checked names.
#pragma once

#include "assay/formats/cases/case_file.hpp"
#include "assay/formats/text/text_file.hpp"

namespace assay::formats {

inline constexpr size_t most_cases = 100'000;
/// In bytes, for a name, a column and a value.
inline constexpr size_t longest_text = 1000;

struct Cell {
    Field column;
    Field value;
};

/// Whether a column is the user's own, and not read.
bool is_remark(std::string_view column);

class CaseList {
public:
    explicit CaseList(const TextFile& file) : file_(file) {}

    /// Adds the case of a row that begins at `offset`. An empty value is as good as none, and the column
    /// "case" holds a whole name. Throws InputError.
    void add(const std::vector<Cell>& row, size_t offset);

    const CaseFile& result() const { return result_; }

private:
    void add_backend(const Field& backend);

    const TextFile& file_;
    CaseFile result_;
};

}  // namespace assay::formats
