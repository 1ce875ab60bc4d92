// The plain records that a run produces and every report is made from.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay {

enum class Status { passed, failed, crashed, timed_out, skipped };

inline constexpr std::array all_statuses{Status::passed, Status::failed, Status::crashed, Status::timed_out,
                                         Status::skipped};

/// The word that reports use.
constexpr std::string_view to_string(Status status) {
    constexpr std::array<std::string_view, 5> words{"passed", "failed", "crashed", "timed_out", "skipped"};
    return words[static_cast<size_t>(status)];
}

constexpr bool is_failure(Status status) {
    return status != Status::passed && status != Status::skipped;
}

/// How a case is known to end, where that is not a pass.
struct Expectation {
    Status status;
    std::string reason;
};

struct Measurement {
    std::vector<double> raw;
    std::string unit;
};

struct CaseResult {
    /// In full, from the backend to the row.
    std::string name;
    std::string backend;
    std::string op;
    /// "F32", "QASYMM8", ...
    std::string type;

    Status status = Status::passed;
    /// Why it did not pass. An entry may have several lines, the first of which says the most.
    std::vector<std::string> errors;
    /// A few words for the kind of the first error, such as "never written": equal for equal causes.
    std::string failure_kind;
    std::string skip_reason;
    /// What the backend and its driver printed during the case: any bytes, at most 16 KiB.
    std::string output;

    /// The largest difference from the reference in any fill, and the largest share of a bound that was used.
    /// Either may be infinite.
    double worst_error = 0;
    double bound_used = 0;
    /// One constant output would have passed every fill.
    bool weak = false;

    double seconds = 0;
    std::map<std::string, Measurement> measurements;
    /// A shell command that runs just this case again.
    std::string rerun;
    /// `status` says what happened whatever this says.
    std::optional<Expectation> expected;
};

/// Whether a case ended otherwise than it should. Unless another ending is expected, a skip is as good as a
/// pass.
inline bool is_unexpected(const CaseResult& result) {
    return result.expected ? result.status != result.expected->status : is_failure(result.status);
}

struct DeviceRecord {
    std::string backend;
    std::string name;
    std::string driver;
    std::string profile;
};

struct RunRecord {
    uint64_t seed = 0;
    std::vector<DeviceRecord> devices;
    /// In the order of `assay list`, however many jobs ran.
    std::vector<CaseResult> results;
    /// Selected cases that have no result.
    size_t not_run = 0;
    /// Why some have none: "interrupted by SIGINT", "NEON was given up: ...".
    std::vector<std::string> stop_reasons;
    double seconds = 0;

    bool complete() const { return not_run == 0 && stop_reasons.empty(); }
};

}  // namespace assay
