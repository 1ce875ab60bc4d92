#pragma once

#include "assay/formats/cases/case_list.hpp"

namespace assay::formats {

/// A case's name as the row of a table, so that a mistake in any part has its place. Throws InputError.
std::vector<Cell> cells_of_name(const TextFile& file, const Field& name);

}  // namespace assay::formats
