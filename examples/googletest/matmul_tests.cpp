#include <assay/gtest.hpp>

#include "matmul.hpp"

namespace {

using namespace assay;

std::vector<float> random_values(int64_t count, uint64_t seed) {
    std::vector<float> values(count);
    for (int64_t index = 0; index < count; ++index) {
        values[index] = static_cast<float>(Random(seed).uniform(index, -1, 1));
    }
    return values;
}

class Multiply : public testing::TestWithParam<Row> {};

// No tolerance is stated: the bound follows from the operator, the inputs and the profile.
TEST_P(Multiply, IsLegal) {
    const int64_t m = GetParam()["m"].integer();
    const int64_t k = GetParam()["k"].integer();
    const int64_t n = GetParam()["n"].integer();
    const std::vector<float> left = random_values(m * k, 1);
    const std::vector<float> right = random_values(k * n, 2);
    const std::vector<float> product = multiply(left, right, m, k, n);
    EXPECT_TRUE(gtest::is_legal(
        "MatMul", {{"input1", tensor_of({f32, {m, k}}, left)}, {"input2", tensor_of({f32, {k, n}}, right)}},
        {{"output", tensor_of({f32, {m, n}}, product)}}));
}

INSTANTIATE_TEST_SUITE_P(Shapes, Multiply,
                         gtest::rows_of(combine(make("m", {1, 7}), make("k", {3, 1024}), make("n", {16}))),
                         gtest::row_name);

TEST(Dot, IsCloseToAKnownValue) {
    EXPECT_TRUE(gtest::is_within(multiply({0.1F, 0.2F}, {3, 4}, 1, 2, 1)[0], 1.1F, Tolerance::ulp(2)));
}

}  // namespace
