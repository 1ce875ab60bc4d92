#include <cfloat>

#include "assay/tools/onnx/rules/rule.hpp"

namespace assay::formats::onnx {
namespace {

using Inputs = std::vector<graph::Node::Input>;

/// Before opset 13 a line is all the axes from `axis` on.
Rule softmax(const std::string& op) {
    return [op](Lowering& node) {
        const Wire x = node.input(0);
        if (node.opset() >= 13) {
            node.give(node.apply_to(x, op, {{"axis", node.integer("axis", -1)}}));
            return;
        }
        Shape lines = x.desc.shape;
        const size_t axis = from_front(node.integer("axis", 1), lines.size());
        lines[axis] = element_count(lines, axis);
        lines.resize(axis + 1);
        node.give(node.apply_to(x.reshaped(lines), op).reshaped(x.desc.shape));
    };
}

/// The input, and as many of these roles as the node has inputs for.
Inputs with_parameters(Lowering& node, const Wire& x, const std::vector<std::string>& roles) {
    Inputs inputs{{"input", x}};
    for (size_t index = 0; index < roles.size(); ++index) {
        if (node.has_input(index + 1)) {
            inputs.push_back({roles[index], node.input(index + 1)});
        }
    }
    return inputs;
}

Row epsilon_of(Lowering& node) {
    return {{"epsilon", node.real("epsilon", 1e-5F)}};
}

graph::Node over_last_axes(Lowering& node, const std::string& op, const std::vector<std::string>& roles) {
    require(static_cast<Element>(node.integer("stash_type", 1)) == Element::float32,
            "stash_type must be float32");
    graph::Node made{"", op, with_parameters(node, node.input(0), roles), epsilon_of(node)};
    made.attributes.add("axis", node.integer("axis", -1));
    return made;
}

void layer_normalization(Lowering& node) {
    graph::Node made = over_last_axes(node, "LayerNorm", {"gamma", "beta"});
    std::vector<size_t> positions{0};
    for (const size_t index : {1, 2}) {
        if (node.wants_output(index) && !is_narrow(node.input(0).desc.type)) {
            made.outputs.push_back({index == 1 ? "mean" : "inv_std"});
            positions.push_back(index);
        }
    }
    const std::vector<Wire> outputs = node.apply(made);
    for (size_t i = 0; i < outputs.size(); ++i) {
        node.give(outputs[i], positions[i]);
    }
}

void rms_normalization(Lowering& node) {
    node.give(node.apply(over_last_axes(node, "RMSNorm", {"gamma"})).front());
}

void instance_normalization(Lowering& node) {
    node.give(node.apply("InstanceNormalizationLayer",
                         with_parameters(node, node.input(0), {"gamma", "beta"}), epsilon_of(node)));
}

/// [N, C, ...] with exactly two axes behind the channels.
Wire with_planes(const Wire& x) {
    const Shape& shape = x.desc.shape;
    require(shape.size() >= 2, "its input has no channels");
    return shape.size() == 4 ? x : x.reshaped({shape[0], shape[1], 1, element_count(shape, 2)});
}

void batch_normalization(Lowering& node) {
    require(node.opset() < 7 ? node.flag("is_test") : !node.flag("training_mode") && node.output_count() == 1,
            "training is not supported");
    require(node.flag("spatial", true), "spatial must be set");
    node.attribute("momentum");
    const Wire x = node.input(0);
    const Inputs inputs{{"input", with_planes(x)},
                        {"mean", node.input(3)},
                        {"variance", node.input(4)},
                        {"gamma", node.input(1)},
                        {"beta", node.input(2)}};
    node.give(node.apply("BatchNormalizationLayer", inputs, epsilon_of(node)).reshaped(x.desc.shape));
}

void local_response(Lowering& node) {
    const Wire x = node.input(0);
    const Row attributes{{"size", node.integer("size")},
                         {"alpha", node.real("alpha", 1e-4F)},
                         {"beta", node.real("beta", 0.75F)},
                         {"bias", node.real("bias", 1)}};
    node.give(node.apply_to(with_planes(x), "NormalizationLayer", attributes).reshaped(x.desc.shape));
}

/// A line of zeros stays as it is, for which the least epsilon is enough.
void lp_normalization(Lowering& node) {
    require(node.integer("p", 2) == 2, "p must be 2");
    node.give(node.apply_to(node.input(0), "L2NormalizeLayer",
                            {{"axis", node.integer("axis", -1)}, {"epsilon", FLT_MIN}}));
}

/// `axes` became an input in the opset `since`.
Wire reduce(Lowering& node, const std::string& operation, int64_t since) {
    Wire x = node.input(0);
    const Shape axes = node.list("axes", since, 1);
    const bool keepdims = node.flag("keepdims", true);
    if (node.opset() >= since && node.flag("noop_with_empty_axes") && axes.empty()) {
        // Each element is a line of its own, which a norm still changes.
        const Row lines{{"operation", operation}, {"axes", 1}};
        return node.apply_to(x.reshaped({x.desc.count(), 1}), "ReductionOperation", lines)
            .reshaped(x.desc.shape);
    }
    return node.apply_to(x, "ReductionOperation",
                         {{"operation", operation}, {"axes", axes}, {"keepdims", keepdims}});
}

Rule reduction(const std::string& operation, int64_t since = 18) {
    return [operation, since](Lowering& node) { node.give(reduce(node, operation, since)); };
}

void log_of_sum(Lowering& node) {
    node.give(node.apply_to(reduce(node, "sum", 18), "ElementwiseUnary", {{"operation", "log"}}));
}

Rule position_of(const std::string& operation) {
    return [operation](Lowering& node) {
        node.give(node.apply_to(node.input(0), "ArgMinMax",
                                {{"operation", operation},
                                 {"axis", node.integer("axis", 0)},
                                 {"keepdims", node.flag("keepdims", true)},
                                 {"select_last_index", node.flag("select_last_index")}},
                                {.type = s32}));
    };
}

}  // namespace

Rules reduction_rules() {
    return {
        {"Softmax", softmax("SoftmaxLayer")},
        {"LogSoftmax", softmax("LogSoftmaxLayer")},
        {"LayerNormalization", layer_normalization},
        {"RMSNormalization", rms_normalization},
        {"InstanceNormalization", instance_normalization},
        {"BatchNormalization", batch_normalization},
        {"LRN", local_response},
        {"LpNormalization", lp_normalization},
        {"ReduceSum", reduction("sum", 13)},
        {"ReduceMean", reduction("mean")},
        {"ReduceProd", reduction("product")},
        {"ReduceMin", reduction("min")},
        {"ReduceMax", reduction("max")},
        {"ReduceSumSquare", reduction("sum_square")},
        {"ReduceL1", reduction("l1")},
        {"ReduceL2", reduction("l2")},
        {"ReduceLogSum", log_of_sum},
        {"ArgMax", position_of("max")},
        {"ArgMin", position_of("min")},
    };
}

}  // namespace assay::formats::onnx
