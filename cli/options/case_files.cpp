#include "assay/cli/options/case_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "assay/cli/options/per_backend.hpp"
#include "assay/cli/program/values.hpp"
#include "assay/formats/cases/case_file.hpp"
#include "assay/framework/core/error.hpp"

namespace assay::cli {

void add_case_file(const std::string& path, Criteria& criteria) {
    formats::CaseFile file = formats::read_case_file(path);
    criteria.names.insert(criteria.names.end(), file.names.begin(), file.names.end());
    criteria.backend_places.merge(file.backend_places);
}

void check_case_file_backends(const Criteria& criteria, const std::vector<std::string>& backends) {
    for (const auto& named : criteria.backend_places) {
        const auto is_it = [&](const std::string& backend) { return same_backend(backend, named.first); };
        if (std::none_of(backends.begin(), backends.end(), is_it)) {
            throw InputError(fmt::format("{}: the backend '{}' is not in this run; expected {}", named.second,
                                         named.first, one_of(backends)));
        }
    }
}

}  // namespace assay::cli
