// The files of --cases, which docs/case-files.md describes.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace assay::formats {

struct CaseFile {
    /// In the file's order, each valid and in its one spelling, with a backend in front if it was given one.
    /// Never empty.
    std::vector<std::string> names;
    /// Which backends exist is not known yet, so this keeps "path:line:column" of the first mention of each.
    std::map<std::string, std::string> backend_places;
};

/// Reads a list of names, a table or JSON, told apart by their content. Throws InputError that names the
/// place.
CaseFile read_case_file(const std::string& path);

}  // namespace assay::formats
