#include "assay/tests/audit/support.hpp"

#include <cstdlib>

#include "assay/tools/audit/report/text.hpp"

namespace assay::test {

AuditRecord audit_of(const std::string& filter, const audit::AuditOptions& options,
                     const std::vector<TestPtr>& tests) {
    setenv("ASSAY_HOME", ASSAY_BUILD_DIR, 1);
    return audit::run_audit(Selection({"any"}, {.filters = {Pattern(filter)}}, tests), options);
}

testing::AssertionResult passes(const AuditRecord& record) {
    return testing::AssertionResult(report::audit_verdict(record) == report::Verdict::passed)
           << report::audit_text(record, {});
}

const FaultResult& fault_named(const AuditRecord& record, const std::string& name) {
    const std::vector<FaultResult>& faults = record.subjects.at(0).faults;
    return faults.at(std::ranges::find(faults, name, &FaultResult::name) - faults.begin());
}

}  // namespace assay::test
