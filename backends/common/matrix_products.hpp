// The plans of GEMM, MatMul and GEMMLowp.
#pragma once

#include "assay/backends/common/activation.hpp"
#include "assay/backends/common/loops.hpp"

namespace assay::backends {

/// A tensor as a stack of matrices, after any transposing. Strides are in elements.
struct Matrices {
    Tensor tensor;
    int64_t rows = 1;
    int64_t columns = 1;
    int64_t row_stride = 0;
    int64_t column_stride = 0;
};

/// output = left x right, for each matrix of the output.
struct MatrixProduct {
    Matrices left;
    Matrices right;
    Matrices output;
    /// From matrix to matrix. Its operands are the three above, in that order.
    Loops batches;
    std::optional<Tensor> bias;
    Activation activation;
};

struct MatMul : MatrixProduct {
    static constexpr const char* name = "MatMul";

    static MatMul read(const Call& call);
};

/// output = alpha x left x right + beta x bias, where the bias broadcasts.
struct Gemm : MatrixProduct {
    static constexpr const char* name = "GEMM";

    float alpha = 1;
    float beta = 1;

    static Gemm read(const Call& call);
};

/// output = activation(left x right + bias[column]), requantized unless it is S32.
struct GemmLowp : MatrixProduct {
    static constexpr const char* name = "GEMMLowp";

    static GemmLowp read(const Call& call);
};

}  // namespace assay::backends
