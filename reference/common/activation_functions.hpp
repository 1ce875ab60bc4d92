// The formula and the bound of each activation function.
#pragma once

#include <string_view>
#include <vector>

#include "assay/framework/spec/arithmetic.hpp"

namespace assay::reference {

struct ActivationFunction {
    /// An implementation may round `a` and `b` to the precision that it works in.
    struct Operands {
        const Arithmetic& ar;
        Bounded x;
        Bounded a;
        Bounded b;
    };

    std::string_view name;
    /// Only a clamp's is given a NaN.
    Bounded (*formula)(const Operands&);
    /// How many of `a` and `b`, in that order, the formula reads.
    int coefficients = 0;
    bool is_clamp = false;
};

/// The first is the default.
const std::vector<ActivationFunction>& activation_functions();

}  // namespace assay::reference
