// RFC 4180 as people type it. The CSV libraries give no places, and would split a shape such as [3,7].
#pragma once

#include "assay/formats/text/text_file.hpp"

namespace assay::formats {

/// As many as a spreadsheet can have.
inline constexpr size_t most_fields = 16384;

/// Reads the record at `offset`, and moves `offset` to the line after it. Fields lose their quotes and the
/// spaces around them. One that begins with a bracket runs at least to the closing bracket, if that is on
/// its line. Throws InputError.
std::vector<Field> read_record(const TextFile& file, size_t& offset, char separator);

}  // namespace assay::formats
