#include "assay/tools/audit/engine/memo.hpp"

#include <bit>
#include <numeric>

#include "assay/framework/check/memory.hpp"
#include "assay/framework/spec/specification.hpp"

namespace assay::audit {
namespace {

constexpr size_t most_bytes_kept = size_t{128} << 20;

}  // namespace

Solution solve(const Call& call, const std::vector<Tensor>& inputs) {
    // A true value is the same under every profile.
    static const Profile profile = Profile::parse("ieee");
    Solution solution;
    for (Expected& expected : specification_of(call.op).evaluate(Evaluation(call, inputs, profile))) {
        const Operand& desc = call.outputs()[solution.outputs.size()];
        Tensor& output =
            solution.outputs.emplace_back(expected.bits ? std::move(*expected.bits) : Tensor(desc));
        std::vector<double>& values = solution.values.emplace_back(output.count());
        for (int64_t index = 0; index < output.count(); ++index) {
            if (expected.bits) {
                values[index] = output.real(index);
            } else {
                output.set_real(index, values[index] = expected.elements[index].value);
            }
        }
    }
    return solution;
}

uint64_t fingerprint(const Call& call) {
    uint64_t hash = 0;
    const auto add_number = [&](uint64_t number) { hash = Random::mix(hash + number + 1); };
    const auto add_all = [&](const auto& numbers) {
        for (const auto number : numbers) {
            add_number(std::bit_cast<uint64_t>(static_cast<double>(number)));
        }
        add_number(numbers.size());
    };
    add_all(call.op);
    for (const Attribute& attribute : call.attributes) {
        add_all(attribute.text);
    }
    for (const Operand& operand : call.operands) {
        add_all(operand.role);
        add_all(operand.shape);
        add_all(operand.quantization.scales);
        add_all(operand.placement.strides);
        add_number(static_cast<uint64_t>(operand.type));
        add_number(operand.quantization.zero_point);
        add_number(operand.quantization.channel_axis);
        add_number(operand.placement.buffer);
        add_number(operand.placement.offset);
    }
    return hash;
}

std::shared_ptr<Problem> Memo::problem(const Call& call, const std::vector<Bytes>& memory) {
    if (const uint64_t key = fingerprint(call); key != call_) {
        call_ = key;
        kept_.clear();
    }
    for (const std::shared_ptr<Problem>& problem : kept_) {
        if (problem->memory == memory) {
            return problem;
        }
    }
    auto made = std::make_shared<Problem>(Problem{memory});
    for (const Operand& input : call.inputs()) {
        made->inputs.push_back(gather(input, memory[input.placement.buffer]));
    }
    if (kept_.size() * std::reduce(call.buffer_sizes.begin(), call.buffer_sizes.end()) < most_bytes_kept) {
        kept_.push_back(made);
    }
    return made;
}

}  // namespace assay::audit
