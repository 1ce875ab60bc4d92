#include "assay/backends/common/fully_connected.hpp"

#include "assay/backends/adapters/clblast/routines.hpp"

namespace assay::backends::blast {
namespace {

/// A tensor as BLAS takes it: dense rows, a stride apart.
struct Matrix {
    Place place;
    int64_t row_stride = 0;
    /// The tensor's strides cannot be said in that way, so this is a dense copy.
    bool is_copy = false;
};

Dims dense_strides(const Tensor& tensor) {
    Dims strides(tensor.rank());
    for (int axis = 0; axis < tensor.rank(); ++axis) {
        strides[axis] = tensor.count(axis + 1, tensor.rank());
    }
    return strides;
}

template <class T>
Matrix matrix_of(Routines& routines, const Tensor& tensor, int first_column_axis) {
    const int64_t columns = tensor.count(first_column_axis, tensor.rank());
    const std::optional<int64_t> stride = tensor.merged_stride(0, first_column_axis);
    if (stride && tensor.merged_stride(first_column_axis, tensor.rank()) == 1) {
        return {routines.place_of(tensor), std::max(*stride, columns)};
    }
    // An output is copied too, so that CLBlast meets its poison.
    const Place copy = routines.scratch_for(tensor);
    routines.copy<T>(Loops::merge(tensor.shape(), {tensor.strides(), dense_strides(tensor)}),
                     routines.place_of(tensor), copy);
    return {copy, columns, true};
}

/// One row is a GEMV, and more are a GEMM. Either adds to the bias, which is first copied into each row.
template <class T>
void define(Routines& routines, const FullyConnected& plan) {
    using clblast::Transpose;
    const Matrix a = matrix_of<T>(routines, plan.input, plan.first_k_axis);
    const Matrix b = matrix_of<T>(routines, plan.weights, 1);
    const Matrix c = matrix_of<T>(routines, plan.output, plan.first_k_axis);
    if (plan.bias) {
        const Loops rows{{plan.m, plan.n}, {{0, plan.bias->stride(0)}, {c.row_stride, 1}}};
        routines.copy<T>(rows, routines.place_of(*plan.bias), c.place);
    }
    const T alpha = scalar<T>(1);
    const T beta = scalar<T>(plan.bias ? 1 : 0);
    const bool n_by_k = plan.weights_n_axis == 0;
    routines.add([=](cl_command_queue* queue) {
        if (plan.m == 1) {
            return clblast::Gemv(clblast::Layout::kRowMajor, n_by_k ? Transpose::kNo : Transpose::kYes,
                                 plan.weights.size(0), plan.weights.size(1), alpha, b.place.buffer,
                                 b.place.offset, b.row_stride, a.place.buffer, a.place.offset, 1, beta,
                                 c.place.buffer, c.place.offset, 1, queue);
        }
        return clblast::Gemm(clblast::Layout::kRowMajor, Transpose::kNo,
                             n_by_k ? Transpose::kYes : Transpose::kNo, plan.m, plan.n, plan.k, alpha,
                             a.place.buffer, a.place.offset, a.row_stride, b.place.buffer, b.place.offset,
                             b.row_stride, beta, c.place.buffer, c.place.offset, c.row_stride, queue);
    });
    if (c.is_copy) {
        routines.copy<T>(
            Loops::merge(plan.output.shape(), {dense_strides(plan.output), plan.output.strides()}), c.place,
            routines.place_of(plan.output));
    }
}

void configure(Routines& routines, const FullyConnected& plan) {
    with_type_of(routines, plan.input, [&]<class T>(T) {
        require_support(plan.activation.kind <= Activation::identity, "CLBlast has no activations");
        define<T>(routines, plan);
    });
}

const bool registered = Operators::add(&configure);

}  // namespace
}  // namespace assay::backends::blast
