#include "assay/backends/neon/elementwise.hpp"

#include "assay/backends/neon/blocks.hpp"

namespace assay::neon {
namespace {

Loops loops_over(const Dims& shape, const std::vector<Operand>& operands) {
    std::vector<Dims> strides;
    for (const Operand& operand : operands) {
        Dims& full = strides.emplace_back(shape.size(), 0);
        std::copy(operand.strides.rbegin(), operand.strides.rend(), full.rbegin());
    }
    return Loops::merge(shape, strides);
}

struct Pipeline {
    std::vector<Operand> operands;
    size_t input_count;
    detail::LaneKernel kernel;

    void operator()(const Block& block) const {
        std::array<std::array<float, Block::capacity>, detail::max_operands> buffers;
        std::array<void*, detail::max_operands> elements{};
        std::array<float*, detail::max_operands> lanes{};
        for (size_t i = 0; i < operands.size(); ++i) {
            elements[i] = operands[i].locate(block.offset(i));
            // Whole vectors of dense F32 are lanes already.
            const bool direct =
                operands[i].encoding.type == ASSAY_F32 && block.stride(i) == 1 && block.count % 4 == 0;
            lanes[i] = direct ? static_cast<float*>(elements[i]) : buffers[i].data();
            if (!direct && i < input_count) {
                operands[i].encoding.load(elements[i], block.stride(i), block.count, lanes[i]);
            }
        }
        kernel(lanes.data(), block.count);
        for (size_t i = input_count; i < operands.size(); ++i) {
            activate(operands[i].activation, lanes[i], block.count);
            if (lanes[i] != elements[i]) {
                operands[i].encoding.store(lanes[i], block.count, elements[i], block.stride(i));
            }
        }
    }
};

}  // namespace

Operand::Operand(const Tensor& tensor, const Activation& applied)
    : locate([tensor](int64_t offset) { return element_at(tensor, offset); }),
      strides(backends::broadcast_strides(tensor, tensor.shape())),
      encoding(Encoding::of(tensor)),
      activation(applied) {}

Operand::Operand(std::vector<float> values, Dims value_strides)
    : locate([owned = std::make_shared<std::vector<float>>(std::move(values))](int64_t offset) {
          return owned->data() + offset;
      }),
      strides(std::move(value_strides)) {}

Operand Operand::along(int rank, int axis) const {
    Operand laid = *this;
    laid.strides = backends::strides_along(rank, axis, strides.at(0));
    return laid;
}

OperationPtr detail::elementwise(Context& context, const Dims& shape, std::span<const Operand> inputs,
                                 const std::vector<Operand>& outputs, LaneKernel kernel) {
    Pipeline pipeline{{inputs.begin(), inputs.end()}, inputs.size(), std::move(kernel)};
    pipeline.operands.insert(pipeline.operands.end(), outputs.begin(), outputs.end());
    if (pipeline.operands.size() > max_operands) {
        throw std::length_error("an elementwise operator has too many operands");
    }
    return operation_of([&context, loops = loops_over(shape, pipeline.operands), pipeline] {
        for_each_block(context.pool, loops, std::cref(pipeline));
    });
}

}  // namespace assay::neon
