#pragma once

#include <iosfwd>

#include "assay/framework/run/selection.hpp"

namespace assay::cli {

/// The last two are those of ACL's --list-tests, which scripts read.
enum class Listing { names, with_ids, json };

void write_listing(std::ostream& out, const Selection& selection, Listing listing);

}  // namespace assay::cli
