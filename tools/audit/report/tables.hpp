// The figures of an audit, in whole lines.
#pragma once

#include "assay/framework/results/wording.hpp"
#include "assay/tools/audit/report/audit_result.hpp"

namespace assay::report {

/// "37%". Only none is "0%", and only all is "100%".
std::string percent(size_t part, size_t whole);

/// A row for each operator and type, summed over the profiles.
std::string audit_overview(const AuditRecord& audit, Painter paint);

/// For each operator, faults by types: the share of cases that catch it under the profile where that is
/// least.
std::string audit_details(const AuditRecord& audit, Painter paint);

/// Each reason, with the faults that it exempts.
std::string audit_exemptions(const AuditRecord& audit, Painter paint);

}  // namespace assay::report
