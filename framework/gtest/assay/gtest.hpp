// assay's judgement and datasets in GoogleTest. See docs/own-tests.md.
#pragma once

#include <gtest/gtest.h>

#include <cctype>

#include "assay/framework/assay.hpp"
#include "assay/framework/check/stated.hpp"

namespace assay {

/// GoogleTest finds it, and shows a failed test's row with it.
inline void PrintTo(const Row& row, std::ostream* out) {  // NOLINT(readability-identifier-naming)
    *out << row.text();
}

namespace gtest {
namespace internal {

inline testing::AssertionResult result_of(bool holds, const std::string& text) {
    count_check();
    return testing::AssertionResult(holds) << text;
}

inline testing::AssertionResult result_of(const std::optional<std::string>& mismatch) {
    return result_of(!mismatch, mismatch.value_or("the values are within the tolerance"));
}

}  // namespace internal

/// For EXPECT_TRUE: what `assay judge` says of these tensors. An inconclusive result is false. Throws
/// InputError if the operator takes no such tensors or settings.
inline testing::AssertionResult is_legal(std::string_view op, TensorsByRole inputs, TensorsByRole outputs,
                                         const SettingsByName& settings = {},
                                         std::string_view profile = "ieee") {
    const Ruling ruling = judge(op, std::move(inputs), std::move(outputs), settings, Profile::parse(profile));
    return internal::result_of(ruling.status == Legality::legal, ruling.text());
}

/// For EXPECT_TRUE: what `validate` says. The default tolerance demands equal values.
inline testing::AssertionResult is_within(const Tensor& actual, const Tensor& expected,
                                          const Tolerance& tolerance = {}) {
    return internal::result_of(find_mismatch(actual, expected, tolerance));
}
inline testing::AssertionResult is_within(std::span<const float> actual, std::span<const float> expected,
                                          const Tolerance& tolerance = {}) {
    return internal::result_of(find_mismatch(actual, expected, tolerance));
}
inline testing::AssertionResult is_within(float actual, float expected, const Tolerance& tolerance = {}) {
    return is_within(std::span(&actual, 1), std::span(&expected, 1), tolerance);
}
/// Other numbers would be rounded to float in silence, and then compare as equal.
template <class Actual, class Expected>
requires std::is_arithmetic_v<Actual> && std::is_arithmetic_v<Expected>
void is_within(Actual actual, Expected expected, const Tolerance& tolerance = {}) = delete;

/// For INSTANTIATE_TEST_SUITE_P, on a suite that derives from testing::TestWithParam<Row>.
inline auto rows_of(const Dataset& dataset) {
    std::vector<Row> all;
    all.reserve(dataset.size());
    for (size_t index = 0; index < dataset.size(); ++index) {
        all.push_back(dataset[index]);
    }
    return testing::ValuesIn(all);
}

/// Its last argument. GoogleTest takes only letters, digits and underscores in a name, so n=3:alpha=-0.5
/// becomes n_3_alpha_m0p5.
inline std::string row_name(const testing::TestParamInfo<Row>& row) {
    std::string name;
    for (const Row::Cell& cell : row.param.cells()) {
        for (const unsigned char letter : cell.column + "_" + cell.value.text() + "_") {
            if (letter < 128 && std::isalnum(letter) != 0) {
                name += static_cast<char>(letter);
            } else if (letter == '.' || letter == '-') {
                name += letter == '.' ? 'p' : 'm';
            } else if (std::string_view("_ ,()[]{}").find(static_cast<char>(letter)) ==
                       std::string_view::npos) {
                name += {'X', "0123456789ABCDEF"[letter / 16], "0123456789ABCDEF"[letter % 16]};
            } else if (!name.ends_with('_')) {
                name += '_';
            }
        }
    }
    return name.empty() ? "defaults" : name.substr(0, name.size() - 1);
}

}  // namespace gtest
}  // namespace assay
