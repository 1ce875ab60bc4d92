#pragma once

#include "assay/backends/common/activation.hpp"

namespace assay::backends {

/// sum = input1 + input2; output = activation(sum x mul + add)
struct AddMulAdd {
    static constexpr const char* name = "AddMulAdd";

    Tensor input1;
    Tensor input2;
    Tensor mul;
    Tensor add;
    std::optional<Tensor> sum;
    Tensor output;
    Activation activation;

    static AddMulAdd read(const Call& call);
};

}  // namespace assay::backends
