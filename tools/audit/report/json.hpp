#pragma once

#include <iosfwd>

#include "assay/tools/audit/report/audit_result.hpp"

namespace assay::report {

/// Writes the JSON report of docs/audit.md, an entry to a line.
void write_audit_json(std::ostream& out, const AuditRecord& audit);

}  // namespace assay::report
