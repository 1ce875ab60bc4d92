#include "assay/framework/check/stated.hpp"

#include <fmt/core.h>

#include "assay/framework/check/judge.hpp"
#include "assay/framework/check/tensor_of.hpp"

namespace assay {

std::optional<std::string> find_mismatch(const Tensor& actual, const Tensor& expected,
                                         const Tolerance& tolerance) {
    if (!(tolerance.misses < 1)) {
        return fmt::format("with_misses({}) lets every element miss: give a share below 1", tolerance.misses);
    }
    if (actual.desc() != expected.desc()) {
        const auto text = [](const Tensor& tensor) {
            return to_string(tensor.type()) + " " + to_string(tensor.shape());
        };
        return text(actual) == text(expected)
                   ? "the quantizations differ"
                   : fmt::format("actual is {}, but expected is {}", text(actual), text(expected));
    }
    // The judge works in double, which would make neighbours equal.
    for (int64_t index = 0;
         !is_float(actual.type()) && info(actual.type()).bits > 53 && index < actual.count(); ++index) {
        if (std::abs(expected.stored(index)) >= 0x1p53 && actual.bits(index) != expected.bits(index)) {
            return fmt::format("element {} differs, and from 2^53 on only equal integers match", index);
        }
    }
    const std::optional<Finding> finding = judge(actual, Criterion(expected, tolerance)).finding;
    return finding ? std::optional(finding->text) : std::nullopt;
}

std::optional<std::string> find_mismatch(std::span<const float> actual, std::span<const float> expected,
                                         const Tolerance& tolerance) {
    return find_mismatch(tensor_of({f32, {std::ssize(actual)}}, actual),
                         tensor_of({f32, {std::ssize(expected)}}, expected), tolerance);
}

}  // namespace assay
