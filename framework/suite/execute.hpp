// Takes one case through one device.
#pragma once

#include "assay/framework/check/finding.hpp"
#include "assay/framework/device/device.hpp"
#include "assay/framework/results/result.hpp"
#include "assay/framework/suite/options.hpp"
#include "assay/framework/suite/prepared_case.hpp"

namespace assay {

struct Evidence;

/// The kind of failure after which a device is not trusted with another case.
inline constexpr std::string_view backend_error = "backend error";

/// A case on a device, and where its result goes.
struct Execution {
    PreparedCase& prepared;
    Device& device;
    const Profile& profile;
    const RunOptions& options;
    CaseResult& result;
    /// The prepared call, laid out for this device.
    Call call;
    /// Null unless somebody wants it.
    Evidence* evidence = nullptr;

    void fail(const Finding& finding) const;
    /// Whether the backend said yes to a valid call. If not, the case is skipped or failed.
    bool went_well(const Answer& answer, std::string_view step) const;
};

/// Sets the status, errors and figures of `result`, and adds to `evidence` what there is of a failure. Lets
/// DeviceLost and Interrupted through.
void execute(PreparedCase& prepared, Device& device, const Profile& profile, const RunOptions& options,
             CaseResult& result, Evidence* evidence = nullptr);

/// The work for each kind of test.
void check_runs(const Execution& execution);
void check_inference(const Execution& execution);
void check_acceptance(const Execution& execution);
void check_refusal(const Execution& execution);
void check_data(const Execution& execution);

}  // namespace assay
