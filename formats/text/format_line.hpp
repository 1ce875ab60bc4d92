#pragma once

#include "assay/formats/text/text_file.hpp"

namespace assay::formats {

/// A list or a table has no place for a version but a comment: "# assay format 1", before its first entry.
/// Without one it is of version 1. Throws InputError for any other version.
void check_format_line(const TextFile& file);

}  // namespace assay::formats
