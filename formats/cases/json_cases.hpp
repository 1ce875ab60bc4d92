#pragma once

#include "assay/formats/cases/case_list.hpp"

namespace assay::formats {

/// Reads names, rows and the combinators of datasets. Throws InputError.
void read_json_cases(const TextFile& file, CaseList& cases);

}  // namespace assay::formats
