// Bazel's test protocol, as its Test Encyclopedia describes it.
#pragma once

#include <optional>

#include "assay/framework/run/selection.hpp"

namespace assay::cli {

/// Narrows the selection to TESTBRIDGE_TEST_ONLY and to the shard that the variables name, and says in
/// TEST_SHARD_STATUS_FILE that shards are understood. Throws InputError.
void follow_bazel(Criteria& criteria);

/// XML_OUTPUT_FILE.
std::optional<std::string> bazel_report();

}  // namespace assay::cli
