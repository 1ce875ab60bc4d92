// Compiled into each program that links assay::gtest. Makes GoogleTest's assertions checks of a data case.
#include <gtest/gtest-spi.h>

#include "assay/framework/suite/expect.hpp"

namespace {

/// While it lives, it gets what GoogleTest would have recorded, from any thread.
class Reporter : public testing::ScopedFakeTestPartResultReporter {
public:
    Reporter() : ScopedFakeTestPartResultReporter(INTERCEPT_ALL_THREADS, nullptr) {}

    void ReportTestPartResult(const testing::TestPartResult& result) override {
        // GoogleMock reports an unexpected call without a place.
        const assay::SourcePlace place{result.file_name() != nullptr ? result.file_name() : "unknown file",
                                       std::max(result.line_number(), 0)};
        const std::string message = result.message();
        assay::expect(result.passed(),
                      result.skipped() ? "GTEST_SKIP cannot skip a data case: mark the case with disable()"
                                       : message.substr(0, message.find_last_not_of('\n') + 1),
                      place);
    }
};

[[maybe_unused]] const bool registered = assay::surround_data_cases([](const std::function<void()>& body) {
    const Reporter reporter;
    body();
});

}  // namespace
