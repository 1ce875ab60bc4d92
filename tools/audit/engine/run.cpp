#include "assay/tools/audit/engine/run.hpp"

#include "assay/framework/check/memory.hpp"
#include "assay/framework/spec/specification.hpp"

namespace assay::audit {

Run::Run(const Call& configured, const Profile& declared, const Machine& chosen,
         std::shared_ptr<Problem> problem, const Problem& first, size_t count)
    : call(configured),
      profile(declared),
      machine(chosen),
      first_inputs(first.inputs),
      runs_before(count),
      problem_(std::move(problem)),
      outputs_(call.outputs().size()) {}

size_t Run::index_of(std::string_view role) const {
    const Operand& operand = call[role];
    return &operand - (operand.is_output ? call.outputs() : call.inputs()).data();
}

const Bytes& Run::before(const Operand& operand) const {
    return problem_->memory[operand.placement.buffer];
}

Call& Run::changed_call() {
    solution_.reset();
    return call_ ? *call_ : call_.emplace(call);
}

void Run::set_input(size_t index, Tensor tensor) {
    static_cast<TensorDesc&>(changed_call().operands[index]) = tensor.desc();
    (inputs_ ? *inputs_ : inputs_.emplace(problem_->inputs))[index] = std::move(tensor);
}

void Run::relabel_input(size_t index, const std::function<void(TensorDesc&)>& change) {
    TensorDesc desc = input(index).desc();
    change(desc);
    Tensor relabelled(desc);
    relabelled.bytes() = input(index).bytes();
    set_input(index, std::move(relabelled));
}

// A NaN keeps its payload here and below, or a bitwise comparison would catch what is not the fault.
void Run::map_input(size_t index, const std::function<double(double)>& change) {
    Tensor tensor = input(index);
    const Values stored = tensor.stored();
    for (int64_t at = 0; at < tensor.count(); ++at) {
        if (!std::isnan(stored[at])) {
            tensor.set_stored(at, change(stored[at]));
        }
    }
    set_input(index, std::move(tensor));
}

void Run::set_attribute(std::string_view name, const Value& value) {
    const size_t index = &call.attribute(name) - call.attributes.data();
    const Parameter& parameter = specification_of(call.op).attributes[index];
    changed_call().attributes[index] = parameter.attribute(parameter.canonical(value));
}

const Solution& Run::solution() {
    std::optional<Solution>& kept = call_ ? solution_ : problem_->solution;
    return kept ? *kept : kept.emplace(solve(call_ ? *call_ : call, inputs_ ? *inputs_ : problem_->inputs));
}

const Values& Run::values(size_t output) {
    return solution().values[output];
}

void Run::give(std::string_view role, Values reals) {
    set_output(index_of(role), machine.store(call[role], std::move(reals)));
}

void Run::map_output(size_t index, const std::function<double(double)>& change) {
    const Values& reals = values(index);
    Tensor& tensor = output(index);
    const TensorDesc& desc = tensor.desc();
    for (int64_t at = 0; at < tensor.count(); ++at) {
        if (!std::isnan(reals[at])) {
            tensor.set_stored(at, change(is_quantized(desc.type)
                                             ? reals[at] / desc.scale_at(at) + desc.quantization.zero_point
                                             : reals[at]));
        }
    }
}

Tensor& Run::output(size_t output) {
    return outputs_[output] ? *outputs_[output] : outputs_[output].emplace(solution().outputs[output]);
}

void Run::write_outputs() {
    if (!outcome_.changed.empty()) {
        return;
    }
    outcome_.changed.resize(problem_->memory.size());
    for (size_t index = 0; index < outputs_.size(); ++index) {
        const Operand& operand = call.outputs()[index];
        scatter(output(index), operand, outcome_.changed[operand.placement.buffer].emplace(before(operand)));
    }
}

Bytes& Run::after(const Operand& operand) {
    write_outputs();
    std::optional<Bytes>& bytes = outcome_.changed[operand.placement.buffer];
    return bytes ? *bytes : bytes.emplace(before(operand));
}

RunOutcome Run::finish() {
    write_outputs();
    return std::move(outcome_);
}

}  // namespace assay::audit
