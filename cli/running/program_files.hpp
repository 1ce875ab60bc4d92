// The stand-alone programs of a run's findings, as files.
#pragma once

#include "assay/framework/results/result.hpp"

namespace assay::cli {

/// Writes one for each finding into `folder`, which is made if need be, and says so. Without a folder, says
/// how to get them, from `json_report` if that is known. Throws InputError.
void write_programs(const RunRecord& run, const std::string& folder,
                    const std::optional<std::string>& json_report);

}  // namespace assay::cli
