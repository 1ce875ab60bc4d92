// Starting the real program on the plug-in "faulty", whose faults tests/plugins/faulty.cpp lists.
#pragma once

#include <unistd.h>

#include <optional>
#include <string>
#include <vector>

#include "assay/tests/support/child.hpp"
#include "assay/tests/support/documents.hpp"

namespace assay::test {

using Words = std::vector<std::string>;

inline const std::string program = ASSAY_BUILD_DIR "/assay";
inline const std::string faulty = ASSAY_BUILD_DIR "/tests/plugins/faulty.so";

Words operator+(Words first, const Words& second);

/// The case that the fault FAULT@n strikes.
std::string case_name(int n, const std::string& backend = "faulty");

/// The arguments that select the cases from 1 to `count`.
Words first_cases(int count);

Ending assay(const Words& arguments);

Words lines_of(const std::string& text);

template <typename Condition>
bool comes_true(Condition condition) {
    for (int tries = 0; tries < 6000 && !condition(); ++tries) {
        usleep(10'000);
    }
    return condition();
}

/// A run on "faulty" that writes both reports.
class ReportedRun {
public:
    explicit ReportedRun(const Words& arguments);

    Child& child() { return child_; }
    /// Waits for the end the first time.
    const Ending& ending();
    JsonDocument json();
    JunitDocument junit();
    /// Of each case in the JSON report, with spaces between.
    std::string statuses();

private:
    ScratchFolder folder_;
    Child child_;
    std::optional<Ending> ending_;
};

}  // namespace assay::test
