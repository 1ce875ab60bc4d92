#pragma once

#include "assay/backends/common/loops.hpp"

namespace assay::backends {

/// Moves row i x inner + j of the input to row j x outer + i of the output.
struct ConvertFullyConnectedWeights {
    static constexpr const char* name = "ConvertFullyConnectedWeights";

    Tensor input;
    Tensor output;
    /// C and H x W for weights trained behind NCHW; the other way round for NHWC.
    int64_t outer = 0;
    int64_t inner = 0;

    static ConvertFullyConnectedWeights read(const Call& call);

    /// The operator as a plain copy from operand 0, the input, to operand 1, the output.
    Loops loops() const;
};

}  // namespace assay::backends
