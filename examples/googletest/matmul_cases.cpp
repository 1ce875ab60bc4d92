#include <assay/gtest.hpp>

#include "matmul.hpp"

namespace {

using namespace assay;

void counts_ones(const Row& row, const Random& /*random*/) {
    const int64_t k = row["k"].integer();
    const std::vector<float> ones(k, 1);
    const std::vector<float> product = multiply(ones, ones, 1, k, 1);
    ASSERT_EQ(product.size(), 1U);
    EXPECT_TRUE(gtest::is_within(product[0], static_cast<float>(k)));
}

const bool registered = register_data_suite("Multiply", [](Suite& suite) {
    suite.check("CountsOnes", Mode::precommit, make("k", {1, 17, 4096}), counts_ones);
});

}  // namespace
