// What --cases does with a file.
#pragma once

#include "assay/framework/run/selection.hpp"

namespace assay::cli {

/// Adds at least one name, or throws InputError.
void add_case_file(const std::string& path, Criteria& criteria);

/// Throws InputError, with the place in the file, if a case file names a backend that is not one of these.
void check_case_file_backends(const Criteria& criteria, const std::vector<std::string>& backends);

}  // namespace assay::cli
