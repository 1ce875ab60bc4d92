#pragma once

#include <gmock/gmock.h>

#include "assay/framework/suite/registry.hpp"
#include "assay/tools/audit/engine/audit.hpp"
#include "assay/tools/audit/report/tally.hpp"

namespace assay::test {

/// Audits the precommit cases in whose names `filter` is found.
AuditRecord audit_of(const std::string& filter, const audit::AuditOptions& options,
                     const std::vector<TestPtr>& tests = registered_tests());

/// Fails with the console's text.
testing::AssertionResult passes(const AuditRecord& record);

/// Of the first subject. Throws if it has no such fault.
const FaultResult& fault_named(const AuditRecord& record, const std::string& name);

}  // namespace assay::test
