// Runs calls over their inputs, and cuts a failure down to one call and one vector.
#pragma once

#include "assay/tools/qualify/session/session.hpp"
#include "assay/tools/qualify/suites/conversions/call.hpp"

namespace assay::driver::conversions {

/// The calls of the session's row for one width of vector. They share a program, so a driver that cannot
/// build one of them loses them all: keep each function in a row of its own.
using Calls = std::function<std::vector<Call>(Session& session, size_t width)>;

/// Adds the quick test, and the standard one, which has more widths and inputs and `level=standard` in its
/// rows.
void add_sweeps(Suite& suite, const std::string& name, Language language, const Dataset& rows,
                const std::string& rule, const Calls& calls);

}  // namespace assay::driver::conversions
