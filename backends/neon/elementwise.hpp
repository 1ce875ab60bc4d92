// Makes an operator, for every type and layout, out of a function on vectors:
//
//     return elementwise(context, shape, {plan.input1, plan.input2}, {plan.output},
//                        [](F32 a, F32 b) { return a - b; });
#pragma once

#include <bit>
#include <utility>

#include "assay/backends/neon/context.hpp"
#include "assay/backends/neon/vector/activation.hpp"
#include "assay/backends/neon/vector/encoding.hpp"
#include "assay/backends/neon/vector/lanes.hpp"

namespace assay::neon {

using plugin::Dims;
using plugin::Tensor;

/// An input or output of an elementwise operator.
struct Operand {
    /// The address of an element, during a run.
    std::function<void*(int64_t offset)> locate;
    /// These line up with the innermost axes, and the operand is repeated along the others.
    Dims strides;
    Encoding encoding;
    /// Applied to an output before it is stored.
    Activation activation;

    /// Implicit, so that a list of tensors is a list of operands.
    Operand(const Tensor& tensor, const Activation& applied = {});
    /// F32 values that the operand and its copies own.
    Operand(std::vector<float> values, Dims value_strides);

    /// This vector, laid along one axis of a shape of the given rank.
    Operand along(int rank, int axis) const;
};

namespace detail {

constexpr size_t max_operands = 8;

/// Computes `count` lanes, rounded up to a multiple of 4. The inputs' lanes come first, then the outputs'.
using LaneKernel = std::function<void(float* const* lanes, int64_t count)>;

OperationPtr elementwise(Context& context, const Dims& shape, std::span<const Operand> inputs,
                         const std::vector<Operand>& outputs, LaneKernel kernel);

template <class Lanes>
Lanes get(const float* lanes) {
    return std::bit_cast<Lanes>(vld1q_f32(lanes));
}

template <class Lanes>
void put(float* const* outputs, int64_t at, Lanes result) {
    vst1q_f32(outputs[0] + at, std::bit_cast<F32>(result));
}

template <class Lanes, size_t Count>
void put(float* const* outputs, int64_t at, const std::array<Lanes, Count>& results) {
    for (size_t output = 0; output < Count; ++output) {
        put(outputs + output, at, results[output]);
    }
}

template <class Lanes, class Function, size_t... Input>
LaneKernel lane_kernel(const Function& function, std::index_sequence<Input...> /*inputs*/) {
    return [function](float* const* lanes, int64_t count) {
        // A vector store may alias anything, so only local copies stay in registers.
        const Function local = function;
        std::array<float*, max_operands> at{};
        std::copy_n(lanes, max_operands, at.begin());
        for (int64_t i = 0; i < count; i += 4) {
            put(&at[sizeof...(Input)], i, local(get<Lanes>(at[Input] + i)...));
        }
    };
}

}  // namespace detail

/// `function` takes a vector of each input and returns one, or a std::array with one for each output.
/// `Lanes` is F32 for the float and quantized types, and S32 for the integer ones.
template <class Lanes = F32, size_t Inputs, class Function>
OperationPtr elementwise(Context& context, const Dims& shape, const Operand (&inputs)[Inputs],
                         const std::vector<Operand>& outputs, const Function& function) {
    return detail::elementwise(context, shape, inputs, outputs,
                               detail::lane_kernel<Lanes>(function, std::make_index_sequence<Inputs>()));
}

}  // namespace assay::neon
