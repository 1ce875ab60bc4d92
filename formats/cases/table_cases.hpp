#pragma once

#include <optional>

#include "assay/formats/cases/case_list.hpp"

namespace assay::formats {

struct Header {
    size_t offset;
    char separator;
};

/// The line, near the top, that has the column "operator" or "case". Throws InputError if there is text above
/// it.
std::optional<Header> find_header(const TextFile& file);

/// Throws InputError.
void read_table_cases(const TextFile& file, const Header& header, CaseList& cases);

}  // namespace assay::formats
