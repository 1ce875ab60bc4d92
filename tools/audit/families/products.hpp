// The faults and legal implementations of every operator that is made of matrix products.
#pragma once

#include "assay/tools/audit/engine/run.hpp"
#include "assay/tools/audit/families/sums.hpp"

namespace assay::audit {

/// Gives the real value of each sum, as [rows, columns]. The audit passes faulty and legal ones.
using Multiply = std::function<Values(Products)>;

/// For a fault that lies outside the products.
Values multiply_exactly(Products products);

/// `compute` gives the run all its outputs, and takes each matrix product from `multiply`. `bias` is the role
/// of the tensor that becomes Products::bias, or empty.
bool register_product_operator(const std::string& op, const std::string& bias,
                               const std::function<void(Run&, const Multiply& multiply)>& compute);

}  // namespace assay::audit
