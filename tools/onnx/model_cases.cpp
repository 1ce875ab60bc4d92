#include "assay/tools/onnx/model_cases.hpp"

#include <algorithm>

#include "assay/framework/core/error.hpp"
#include "assay/framework/core/text.hpp"
#include "assay/framework/suite/execution.hpp"
#include "assay/tools/onnx/layer_check.hpp"
#include "assay/tools/onnx/output_shapes.hpp"
#include "assay/tools/onnx/translation.hpp"

namespace assay::formats::onnx {
namespace {

std::string symbol_of(const Declaration& tensor, size_t axis) {
    const std::string& symbol = tensor.sizes.value()[axis].symbol;
    return symbol.empty() ? tensor.name + "." + std::to_string(axis) : symbol;
}

std::optional<Shape> shape_of(const Declaration& tensor, const Symbols& symbols) {
    if (!tensor.sizes) {
        return std::nullopt;
    }
    Shape shape;
    for (const Declaration::Size& size : *tensor.sizes) {
        const auto given = symbols.find(symbol_of(tensor, shape.size()));
        if (size.number < 0 && given == symbols.end()) {
            return std::nullopt;
        }
        shape.push_back(size.number < 0 ? given->second : size.number);
    }
    return shape;
}

void check_symbols(const Model& model, const Symbols& symbols) {
    std::set<std::string> needed;
    for (const Declaration& input : model.inputs) {
        for (size_t axis = 0; input.sizes && axis < input.sizes->size(); ++axis) {
            if ((*input.sizes)[axis].number < 0) {
                needed.insert(symbol_of(input, axis));
            }
        }
    }
    for (const auto& [symbol, size] : symbols) {
        if (!needed.contains(symbol)) {
            throw InputError(model.path + ": its inputs have no symbolic size '" + symbol + "'" +
                             (needed.empty() ? "" : ", only " + join({needed.begin(), needed.end()}, ", ")));
        }
    }
    std::erase_if(needed, [&](const std::string& symbol) { return symbols.contains(symbol); });
    if (!needed.empty()) {
        throw InputError(model.path + ": its inputs have symbolic sizes. Give --dim " +
                         join({needed.begin(), needed.end()}, "=N --dim ") + "=N");
    }
}

/// 0 and 1 are valid as booleans, as masks and as indices. A single float may be a scale.
Generator plausible(Element element, int64_t count) {
    if (element == Element::boolean || element == Element::int32 || element == Element::int64) {
        return generate::one_of({0, 1, 1, 1});
    }
    return count == 1 && is_float(type_of(element).value()) ? generate::uniform(0.1, 1) : generate::spread(1);
}

class Walk {
public:
    Walk(const Model& model, const Symbols& symbols, uint64_t seed)
        : model_(model), symbols_(symbols), random_(seed), translation_(model, false) {}

    ModelCases cases() {
        for (const Declaration& input : model_.inputs) {
            const std::optional<Shape> shape = shape_of(input, symbols_);
            if (shape && !is_within_limits(*shape)) {
                throw InputError(model_.path + ": its input '" + input.name + "' is " + to_string(*shape) +
                                 ", but a tensor has at most 8 axes and 2^28 elements");
            }
            make_up(input.name, {input.element, shape});
        }
        for (const Node& node : model_.nodes) {
            add(node, "Node" + std::to_string(++cases_.nodes));
        }
        return std::move(cases_);
    }

private:
    void add(const Node& node, const std::string& number) {
        const std::string own_name = node.name.empty() ? "" : "/" + name_part(node.name);
        const size_t first = translation_.graph().layers().size();
        if (const std::optional<std::string> obstacle = translation_.add(node)) {
            leave_unchecked(node, number + own_name, *obstacle);
            return;
        }
        const std::span layers = std::span(translation_.graph().layers()).subspan(first);
        cases_.folded += layers.empty() ? 1 : 0;
        for (size_t part = 0; part < layers.size(); ++part) {
            std::string name = number;
            name += (layers.size() > 1 ? "." + std::to_string(part + 1) : "") + own_name;
            add_layer_test(name, layers[part], translation_.tensors(), cases_.tests);
        }
    }

    void leave_unchecked(const Node& node, const std::string& name, const std::string& obstacle) {
        std::string op = name_part(node.op);
        std::ranges::replace(op, '/', '_');
        const auto shapeless = std::ranges::find_if(
            node.inputs, [&](const std::string& input) { return shape_lost_at_.contains(input); });
        const bool lacks_shape = shapeless != node.inputs.end();
        const std::string culprit = lacks_shape ? shape_lost_at_.at(*shapeless) : op + "/" + name;
        stand_in_for(node, culprit);
        const std::string reason = lacks_shape ? "shapes are not known after " + culprit : obstacle;
        Suite(std::make_shared<const Fixture>(Fixture{op}), cases_.tests)
            .add(name, Mode::both, rows({""}),
                 [reason](const Execution& execution) { execution.examination.result.skip(reason); });
        cases_.unchecked.push_back({cases_.nodes, op + "/" + name, reason, lacks_shape});
    }

    void make_up(const std::string& name, Data data) {
        const std::optional<DataType> type = type_of(data.element);
        if (type && data.shape && is_within_limits(*data.shape)) {
            const auto tensor = std::make_shared<Tensor>(TensorDesc{*type, *data.shape});
            plausible(data.element, tensor->count())(*tensor, random_.fork(name));
            data.tensor = tensor;
        }
        translation_.define(name, data, false);
    }

    /// Gives seeded values to those of the node's outputs whose shape is certain, for the layers after it.
    void stand_in_for(const Node& node, const std::string& culprit) {
        std::vector<Data> inputs;
        inputs.reserve(node.inputs.size());
        for (const std::string& name : node.inputs) {
            inputs.push_back(translation_.data(name));
        }
        const std::map<std::string, Data> outputs = certain_outputs(node, model_.opset, inputs);
        for (const std::string& name : node.outputs) {
            if (!translation_.is_read(name)) {
                continue;
            }
            if (const auto found = outputs.find(name); found != outputs.end()) {
                make_up(name, found->second);
            } else {
                shape_lost_at_[name] = culprit;
            }
        }
    }

    const Model& model_;
    const Symbols& symbols_;
    Random random_;
    Translation translation_;
    /// For each tensor of unknown shape that a node gives, the first node on the way to it whose output has
    /// none.
    std::map<std::string, std::string> shape_lost_at_;
    ModelCases cases_;
};

}  // namespace

ModelCases model_cases(const std::string& path, const Symbols& symbols, uint64_t seed) {
    const Model model = read_model(path);
    check_symbols(model, symbols);
    return Walk(model, symbols, seed).cases();
}

std::string pattern_of(const std::vector<UncheckedNode>& nodes) {
    std::vector<std::string> numbers;
    numbers.reserve(nodes.size());
    for (const UncheckedNode& node : nodes) {
        numbers.push_back(std::to_string(node.number));
    }
    return "^[^/]+/[^/]+/Node(" + join(numbers, "|") + ")\\b";
}

}  // namespace assay::formats::onnx
