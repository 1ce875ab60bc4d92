#include "assay/framework/suite/layer_case.hpp"

#include <algorithm>

namespace assay::graph {
namespace {

/// That of the first tensor, except where the operator's cases are named after another one.
DataType named_type(const Call& call) {
    const std::vector<DataType>& types = specification_of(call.op).types;
    const auto found = std::ranges::find_first_of(call.operands, types, {}, &TensorDesc::type);
    return found != call.operands.end() ? found->type : types.at(0);
}

Row row_of(const Call& call) {
    Row row{{"type", named_type(call)}};
    for (const Attribute& attribute : call.attributes) {
        row.add(attribute.name, attribute.text);
    }
    for (const Operand& input : call.inputs()) {
        row.add(input.role + ".shape", input.shape);
        row.add(input.role + ".constant", input.constant);
    }
    return row;
}

Fixture fixture_of(const Call& call) {
    return {call.op, {}, [call](const Row& /*row*/, CallBuilder& builder) {
                for (const Operand& each : call.operands) {
                    const OperandOptions options{
                        .type = each.type, .quantization = each.quantization, .overwrites = each.overwrites};
                    if (each.is_output) {
                        builder.output(each.role, options);
                    } else {
                        builder.input(each.role, each.shape, options);
                    }
                }
            }};
}

}  // namespace

Generator copy_of(SharedTensor data) {
    return [data = std::move(data)](Tensor& tensor, const Random& /*random*/) {
        if (tensor.bytes().size() != data->bytes().size()) {
            throw std::logic_error("a tensor of a graph is read with another size than it has");
        }
        tensor.bytes() = data->bytes();
    };
}

Fill given_inputs(const Layer& layer, const std::vector<SharedTensor>& tensors) {
    Fill fill{"graph"};
    for (size_t i = 0; i < layer.call.inputs().size(); ++i) {
        fill.by_role[layer.call.operands[i].role] = copy_of(tensors.at(layer.tensors[i]));
    }
    return fill;
}

Test test_of(const Layer& layer, std::vector<Fill> fills, const Row& columns) {
    Row row = row_of(layer.call);
    row.append(columns);
    Test test{std::make_shared<const Fixture>(fixture_of(layer.call)), layer.name, Test::Kind::run,
              Mode::both, table({row})};
    test.fills = [fills = std::move(fills)](const Call& /*call*/, const Profile& /*profile*/) {
        return fills;
    };
    return test;
}

}  // namespace assay::graph
