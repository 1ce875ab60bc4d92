#include "assay/framework/suite/expect.hpp"

#include <fmt/core.h>

#include <mutex>
#include <utility>

#include "assay/framework/judge/judge.hpp"
#include "assay/framework/suite/failed_checks.hpp"

namespace assay {
namespace {

/// A check in a loop may fail a million times.
constexpr size_t most_failures_kept = 20;

struct Checks {
    size_t made = 0;
    size_t failed = 0;
    std::vector<std::string> failures;
};

std::mutex checks_mutex;
Checks checks;

Checks take_checks() {
    const std::lock_guard lock(checks_mutex);
    return std::exchange(checks, {});
}

Tensor tensor_of(std::span<const float> values) {
    Tensor tensor({f32, {std::ssize(values)}});
    std::copy_n(reinterpret_cast<const uint8_t*>(values.data()), values.size_bytes(), tensor.bytes().begin());
    return tensor;
}

}  // namespace

bool expect(bool holds, std::string_view what, SourcePlace place) {
    const std::lock_guard lock(checks_mutex);
    ++checks.made;
    if (!holds && checks.failed++ < most_failures_kept) {
        const std::string_view path = place.file;
        checks.failures.push_back(
            fmt::format("{}:{}: {}", path.substr(path.rfind('/') + 1), place.line, what));
    }
    return holds;
}

bool validate(const Tensor& actual, const Tensor& expected, const Tolerance& tolerance, SourcePlace place) {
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
    take_checks();
    std::optional<std::string> thrown;
    try {
        body();
    } catch (const std::exception& error) {
        thrown = error.what();
    } catch (...) {
        thrown = "something that is no std::exception";
    }
    Checks done = take_checks();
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
