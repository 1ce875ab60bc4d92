#include "assay/framework/suite/expect.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <mutex>
#include <utility>

#include "assay/framework/check/judge.hpp"
#include "assay/framework/suite/failed_checks.hpp"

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

Tensor tensor_of(std::span<const float> values) {
    Tensor tensor({f32, {std::ssize(values)}});
    std::copy_n(reinterpret_cast<const uint8_t*>(values.data()), values.size_bytes(), tensor.bytes().begin());
    return tensor;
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
    if (!(tolerance.misses < 1)) {
        return expect(
            false,
            fmt::format("with_misses({}) lets every element miss: give a share below 1", tolerance.misses),
            place);
    }
    if (actual.desc() != expected.desc()) {
        const auto text = [](const Tensor& tensor) {
            return to_string(tensor.type()) + " " + to_string(tensor.shape());
        };
        return expect(false,
                      text(actual) == text(expected)
                          ? "the quantizations differ"
                          : fmt::format("actual is {}, but expected is {}", text(actual), text(expected)),
                      place);
    }
    const std::optional<Finding> finding = judge(actual, Criterion(expected, tolerance)).finding;
    return expect(!finding, finding ? finding->text : "", place);
}

bool validate(std::span<const float> actual, std::span<const float> expected, const Tolerance& tolerance,
              SourcePlace place) {
    return validate(tensor_of(actual), tensor_of(expected), tolerance, place);
}

bool validate(float actual, float expected, const Tolerance& tolerance, SourcePlace place) {
    return validate(std::span(&actual, 1), std::span(&expected, 1), tolerance, place);
}

std::vector<std::string> failures_of(const std::function<void()>& body) {
    // A check may come from any thread, so it has a case only if there is one at a time.
    static std::mutex one_case;
    const std::lock_guard lock(one_case);
    exchange_checks({.process = getpid()});
    std::optional<std::string> thrown;
    try {
        body();
    } catch (const std::exception& error) {
        thrown = error.what();
    } catch (...) {
        thrown = "something that is no std::exception";
    }
    Checks done = exchange_checks({});
    if (done.failed > done.failures.size()) {
        done.failures.push_back(fmt::format("{} more checks failed", done.failed - done.failures.size()));
    }
    if (thrown) {
        done.failures.push_back("the case threw: " + *thrown);
    } else if (done.made == 0) {
        done.failures.emplace_back("the case checked nothing: it must call expect or validate");
    }
    return done.failures;
}

}  // namespace assay
