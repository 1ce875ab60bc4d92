// Running driver cases on drivers that are sound, and on ones that are made faulty.
#pragma once

#include "assay/tests/cli/program.hpp"

namespace assay::test {

enum class Instructions { sse2, avx2 };

/// The variables that keep PoCL and Mesa to these instructions. Without them, each compiles for the host's
/// own. There are none on other architectures.
Words limited_to(Instructions instructions);
bool host_has(Instructions instructions);

/// To stand before a command: the driver then compiles `to` wherever a kernel says `from`.
Words tampering(const std::string& from, const std::string& to);

/// One case on PoCL or llvmpipe, limited to SSE2.
class DriverCase {
public:
    /// `prefix` stands before assay, and before the stand-alone program.
    explicit DriverCase(const std::string& name, Words prefix = {});

    /// The case in the JSON report.
    const JsonDocument& result() const { return result_; }
    std::string status() const { return result_["status"].string(); }

    /// Builds the stand-alone program with all warnings as errors, and runs it.
    Ending run_program() const { return run_program(prefix_); }
    Ending run_program(const Words& prefix) const;

private:
    ScratchFolder folder_;
    Words prefix_;
    JsonDocument result_;
};

}  // namespace assay::test
