#include "assay/framework/suite/expect.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <mutex>
#include <utility>

#include "assay/framework/check/stated.hpp"
#include "assay/framework/suite/failed_checks.hpp"

// The static functions of testing::Test. They are null in a program that does not link GoogleTest.
[[gnu::weak]] bool gtest_has_fatal_failure() asm("_ZN7testing4Test15HasFatalFailureEv");
[[gnu::weak]] bool gtest_has_nonfatal_failure() asm("_ZN7testing4Test18HasNonfatalFailureEv");

namespace assay {
namespace {

/// A check in a loop may fail a million times.
constexpr size_t most_failures_kept = 20;

struct Checks {
    /// The process in which a case is running, if one is. What a forked child records is lost with it.
    pid_t process = 0;
    size_t made = 0;
    size_t failed = 0;
    std::vector<std::string> failures;
};

std::mutex checks_mutex;
Checks checks;

Checks exchange_checks(Checks next) {
    const std::lock_guard lock(checks_mutex);
    return std::exchange(checks, std::move(next));
}

std::string text_of(SourcePlace place) {
    const std::string_view path = place.file;
    return fmt::format("{}:{}", path.substr(path.rfind('/') + 1), place.line);
}

/// An exception could be swallowed, as a future that nobody asks does.
[[noreturn]] void abort_outside_case(SourcePlace place) {
    fmt::print(
        stderr,
        "assay: {}: expect or validate was called outside a data case, where nothing would record a failure. "
        "Call it in the body of suite.check(), or on a thread that the body waits for\n",
        text_of(place));
    std::abort();
}

Surround surround = [](const std::function<void()>& body) { body(); };

/// For a program that links GoogleTest but not assay::gtest, whose failed assertions reach no case.
bool has_unseen_failure() {
    return gtest_has_fatal_failure != nullptr && gtest_has_nonfatal_failure != nullptr &&
           (gtest_has_fatal_failure() || gtest_has_nonfatal_failure());
}

bool expect_none(const std::optional<std::string>& mismatch, SourcePlace place) {
    return expect(!mismatch, mismatch.value_or(""), place);
}

}  // namespace

bool expect(bool holds, std::string_view what, SourcePlace place) {
    const std::lock_guard lock(checks_mutex);
    if (checks.process != getpid()) {
        abort_outside_case(place);
    }
    ++checks.made;
    if (!holds && checks.failed++ < most_failures_kept) {
        checks.failures.push_back(fmt::format("{}: {}", text_of(place), what));
    }
    return holds;
}

bool validate(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance, SourcePlace place) {
    return expect_none(find_mismatch(actual, expected, tolerance), place);
}

bool validate(std::span<const float> actual, std::span<const float> expected, const Tolerance& tolerance,
              SourcePlace place) {
    return expect_none(find_mismatch(actual, expected, tolerance), place);
}

bool validate(float actual, float expected, const Tolerance& tolerance, SourcePlace place) {
    return validate(std::span(&actual, 1), std::span(&expected, 1), tolerance, place);
}

void count_check() {
    const std::lock_guard lock(checks_mutex);
    ++checks.made;
}

bool surround_data_cases(Surround function) {
    surround = function;
    return true;
}

std::vector<std::string> failures_of(const std::function<void()>& body) {
    // A check may come from any thread, so it has a case only if there is one at a time.
    static std::mutex one_case;
    const std::lock_guard lock(one_case);
    exchange_checks({.process = getpid()});
    std::optional<std::string> thrown;
    try {
        surround(body);
    } catch (const std::exception& error) {
        thrown = error.what();
    } catch (...) {
        thrown = "something that is no std::exception";
    }
    Checks done = exchange_checks({});
    if (done.failed > done.failures.size()) {
        done.failures.push_back(fmt::format("{} more checks failed", done.failed - done.failures.size()));
    }
    if (has_unseen_failure()) {
        done.failures.emplace_back(
            "a GoogleTest assertion failed in this case, or before it in the same process: "
            "link assay::gtest to see which");
    }
    if (thrown) {
        done.failures.push_back("the case threw: " + *thrown);
    } else if (done.made == 0 && done.failures.empty()) {
        done.failures.emplace_back("the case checked nothing: it must call expect or validate");
        if (gtest_has_fatal_failure != nullptr) {
            done.failures.back() +=
                ". GoogleTest does not report assertions that hold, so link assay::gtest and add SUCCEED()";
        }
    }
    return done.failures;
}

}  // namespace assay
