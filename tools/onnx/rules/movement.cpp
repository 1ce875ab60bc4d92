#include <algorithm>
#include <numeric>

#include "assay/tools/onnx/rules/rule.hpp"

namespace assay::formats::onnx {
namespace {

void give_reshaped(Lowering& node, const Shape& shape) {
    node.give(node.apply_to(node.input(0), "Reshape", {{"shape", shape}}));
}

void identity(Lowering& node) {
    give_reshaped(node, node.input_shape(0));
}

void dropout(Lowering& node) {
    require(!node.has_input(2) || node.known_values(2) == std::vector{0.0}, "training is not supported");
    require(node.opset() >= 7 || node.flag("is_test"), "training is not supported");
    node.ignore_input(1);
    node.attribute("ratio");
    node.attribute("seed");
    identity(node);
}

void reshape(Lowering& node) {
    const Shape shape = node.known_integers(1);
    require(!node.flag("allowzero") || std::ranges::count(shape, 0) == 0, "its output is empty");
    give_reshaped(node, shape);
}

void flatten(Lowering& node) {
    const Shape shape = node.input_shape(0);
    const int64_t given = node.integer("axis", 1);
    const size_t axis = given == std::ssize(shape) ? shape.size() : from_front(given, shape.size());
    give_reshaped(node, {element_count(shape, 0, axis), element_count(shape, axis)});
}

std::set<size_t> distinct_axes(const Shape& axes, size_t rank) {
    std::set<size_t> distinct;
    for (const int64_t axis : axes) {
        require(distinct.insert(from_front(axis, rank)).second, "an axis is named twice");
    }
    return distinct;
}

void squeeze(Lowering& node) {
    const Shape shape = node.input_shape(0);
    const std::set<size_t> axes = distinct_axes(node.list("axes", 13, 1), shape.size());
    require(!axes.empty() || !node.has_input(1), "an empty list of axes may mean all or none");
    Shape kept;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        if (axes.empty() ? shape[axis] != 1 : !axes.contains(axis)) {
            kept.push_back(shape[axis]);
        }
    }
    give_reshaped(node, kept);
}

void unsqueeze(Lowering& node) {
    Shape shape = node.input_shape(0);
    const Shape axes = node.list("axes", 13, 1);
    require(!axes.empty() || node.has_input(1), "it has no axes");
    require(axes.size() <= ASSAY_MAX_RANK, "its output has too many axes");
    for (const size_t axis : distinct_axes(axes, shape.size() + axes.size())) {
        shape.insert(shape.begin() + static_cast<int64_t>(axis), 1);
    }
    give_reshaped(node, shape);
}

void transpose(Lowering& node) {
    node.give(node.apply_to(node.input(0), "Permute", {{"perm", node.integers("perm")}}));
}

void concat(Lowering& node) {
    std::vector<graph::Node::Input> inputs;
    for (size_t index = 0; index < node.input_count(); ++index) {
        if (const Wire input = node.input(index); input.desc.count() > 0) {
            inputs.push_back({"input" + std::to_string(inputs.size() + 1), input});
        }
    }
    require(!inputs.empty(), "its output is empty");
    node.give(node.apply("Concatenate", inputs, {{"axis", node.integer("axis")}}));
}

void pad(Lowering& node) {
    std::vector<double> value{node.opset() < 11 ? node.real("value", 0) : 0.0};
    if (node.has_input(2)) {
        value = node.values(2);
    }
    require(value.size() == 1 && static_cast<float>(value[0]) == value[0], "its value must be one float");
    const std::string mode = node.word("mode", "constant");
    require(mode == "constant" || mode == "edge" || mode == "reflect",
            "the mode " + mode + " is not supported");
    require(!node.has_input(3), "axes is not supported");
    node.give(node.apply_to(node.input(0), "Pad",
                            {{"pads", node.list("pads", 11, 1)}, {"mode", mode}, {"value", value[0]}}));
}

void slice(Lowering& node) {
    node.give(node.apply_to(node.input(0), "StridedSlice",
                            {{"starts", node.list("starts", 10, 1)},
                             {"ends", node.list("ends", 10, 2)},
                             {"axes", node.list("axes", 10, 3)},
                             {"steps", node.has_input(4) ? node.known_integers(4) : Shape()}}));
}

void split_up(Lowering& node) {
    const Wire x = node.input(0);
    const size_t axis = from_front(node.integer("axis", 0), x.desc.shape.size());
    const int64_t length = x.desc.shape[axis];
    const auto parts = static_cast<int64_t>(node.output_count());
    require(parts > 0 && node.integer("num_outputs", parts) == parts, "it has the wrong number of outputs");
    Shape sizes = node.list("split", 13, 1);
    if (sizes.empty()) {
        require(length % parts == 0 || node.attribute("num_outputs") != nullptr, "its parts cannot be equal");
        sizes.assign(parts, (length + parts - 1) / parts);
        sizes.back() = length - (parts - 1) * sizes.front();
    }
    require(std::ssize(sizes) == parts && std::ranges::min(sizes) > 0 &&
                std::reduce(sizes.begin(), sizes.end()) == length,
            "its parts must cover the input, and none may be empty");
    int64_t start = 0;
    for (size_t part = 0; part < sizes.size(); start += sizes[part++]) {
        node.give(node.apply_to(x, "StridedSlice",
                                {{"starts", start}, {"ends", start + sizes[part]}, {"axes", axis}}),
                  part);
    }
}

void gather(Lowering& node) {
    const Wire x = node.input(0);
    const int64_t axis = node.integer("axis", 0);
    const auto size = static_cast<double>(x.desc.shape[from_front(axis, x.desc.shape.size())]);
    require(std::ranges::all_of(node.values(1), [&](double index) { return index >= -size && index < size; }),
            "an index is out of range");
    node.give(node.apply("Gather", {{"input", x}, {"indices", node.input(1)}}, {{"axis", axis}}));
}

void tile(Lowering& node) {
    node.give(node.apply_to(node.input(0), "Tile", {{"repeats", node.known_integers(1)}}));
}

void expand(Lowering& node) {
    Shape shape = node.input_shape(0);
    Shape repeats = node.known_integers(1);
    const size_t rank = std::max(shape.size(), repeats.size());
    shape.insert(shape.begin(), rank - shape.size(), 1);
    repeats.insert(repeats.begin(), rank - repeats.size(), 1);
    for (size_t axis = 0; axis < rank; ++axis) {
        require(shape[axis] == 1 || repeats[axis] == 1 || shape[axis] == repeats[axis],
                "its shapes do not broadcast");
        repeats[axis] = shape[axis] == 1 ? repeats[axis] : 1;
    }
    node.give(node.apply_to(node.input(0).reshaped(shape), "Tile", {{"repeats", repeats}}));
}

Rule blocks(const std::string& op) {
    return [op](Lowering& node) {
        node.give(node.apply_to(node.input(0), op,
                                {{"block", node.integer("blocksize")}, {"mode", node.word("mode", "DCR")}}));
    };
}

}  // namespace

Rules movement_rules() {
    return {
        {"Identity", identity},
        {"Dropout", dropout},
        {"Reshape", reshape},
        {"Flatten", flatten},
        {"Squeeze", squeeze},
        {"Unsqueeze", unsqueeze},
        {"Transpose", transpose},
        {"Concat", concat},
        {"Pad", pad},
        {"Slice", slice},
        {"Split", split_up},
        {"Gather", gather},
        {"Tile", tile},
        {"Expand", expand},
        {"DepthToSpace", blocks("DepthToSpace")},
        {"SpaceToDepth", blocks("SpaceToDepth")},
    };
}

}  // namespace assay::formats::onnx
