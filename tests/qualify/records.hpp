// Made-up qualifications.
#pragma once

#include "assay/tests/report/records.hpp"

namespace assay::report {

inline CaseResult driver_case(const std::string& name) {
    return {.name = "CL/Driver/" + name, .backend = "CL", .op = "Driver", .rerun = "assay --case " + name};
}

inline CaseResult broken(const std::string& name, const std::string& rule, double bound_used = 2) {
    CaseResult result = driver_case(name);
    result.status = Status::failed;
    result.failure_kind = "wrong values";
    result.errors = {"1 element is wrong\n  rule: " + rule};
    result.defect = {rule, "0x3f800000 in " + name, "int main(void) { return 1; } // " + name + "\n"};
    result.bound_used = bound_used;
    return result;
}

inline CaseResult measured(const std::string& function, const std::string& limit,
                           const ErrorCurve::Bin& bin) {
    CaseResult result = driver_case("Math/" + function + "@from=" + std::to_string(bin.first));
    result.type = "F32";
    result.curve = {function, limit, 100, bin.error, "0x40000000", {bin}};
    return result;
}

/// One operator and one driver case that pass, and then `more`.
inline RunRecord qualification_with(const std::vector<CaseResult>& more = {}) {
    RunRecord run = run_with({Status::passed});
    run.results.push_back(driver_case("Execution/LongLoop@inner=1"));
    run.results.insert(run.results.end(), more.begin(), more.end());
    run.qualification = {"quick"};
    return run;
}

}  // namespace assay::report
