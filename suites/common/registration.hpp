// Registers assay's own suites, whose lists name only F32 and F16, in every float format.
#pragma once

#include "assay/framework/suite/suite.hpp"

namespace assay::suites {

/// `rows`, and after them, for each further narrow float format of the table, a copy of each row that names
/// F16 with that format in its place. So a new format is tested wherever F16 is, and moves no other row. A
/// row that names the further format itself is not copied.
Dataset in_every_float(const Dataset& rows);

/// register_suite, with the rows of each test in every float format.
bool register_built_in(Fixture fixture, std::function<void(Suite&)> define);

}  // namespace assay::suites
