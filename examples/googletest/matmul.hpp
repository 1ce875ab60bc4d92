// The code under test.
#pragma once

#include <cstdint>
#include <vector>

/// [m, k] x [k, n]
inline std::vector<float> multiply(const std::vector<float>& left, const std::vector<float>& right, int64_t m,
                                   int64_t k, int64_t n) {
    std::vector<float> product(m * n);
    for (int64_t row = 0; row < m; ++row) {
        for (int64_t term = 0; term < k; ++term) {
            for (int64_t column = 0; column < n; ++column) {
                product[row * n + column] += left[row * k + term] * right[term * n + column];
            }
        }
    }
    return product;
}
