#include <algorithm>

#include "assay/tools/onnx/rules/rule.hpp"

namespace assay::formats::onnx {
namespace {

using Binary = std::function<Wire(Lowering&, const Wire&, const Wire&)>;

Wire scalar_like(Lowering& node, const Wire& other, double value) {
    return node.constant({other.desc.type}, {value});
}

Wire cast(Lowering& node, const Wire& x, DataType type) {
    const bool wraps = !is_float(x.desc.type) && !is_float(type);
    return node.apply_to(x, "Cast", {{"overflow", wraps ? "wrap" : "saturate"}}, {.type = type});
}

/// ONNX's integers wrap.
Binary arithmetic(const std::string& op) {
    return [op](Lowering& node, const Wire& x, const Wire& y) {
        return node.apply(op, {{"input1", x}, {"input2", y}},
                          is_float(x.desc.type) ? Row() : Row{{"overflow", "wrap"}});
    };
}

Binary function(const std::string& operation) {
    return [operation](Lowering& node, const Wire& x, const Wire& y) {
        return node.apply("ElementwiseBinary", {{"input1", x}, {"input2", y}}, {{"operation", operation}});
    };
}

Binary comparison(const std::string& operation) {
    return [operation](Lowering& node, const Wire& x, const Wire& y) {
        return node.apply("Comparison", {{"input1", x}, {"input2", y}}, {{"operation", operation}},
                          {.type = u8});
    };
}

/// `y` with as many axes of size 1 behind it as put its first axis at `axis` of `x`.
Wire aligned(const Wire& x, const Wire& y, int64_t axis) {
    Shape shape = y.desc.shape;
    shape.resize(std::max(shape.size(), x.desc.shape.size() - from_front(axis, x.desc.shape.size())), 1);
    return y.reshaped(shape);
}

/// Before opset 7 the second input is broadcast only on request, and perhaps from a given axis.
Rule of_two(const Binary& binary) {
    return [binary](Lowering& node) {
        const Wire x = node.input(0);
        const bool has_axis = node.opset() < 7 && node.flag("broadcast") && node.attribute("axis") != nullptr;
        node.give(
            binary(node, x, has_axis ? aligned(x, node.input(1), node.integer("axis")) : node.input(1)));
    };
}

Wire fold(Lowering& node, const Binary& binary) {
    Wire result = node.input(0);
    for (size_t index = 1; index < node.input_count(); ++index) {
        result = binary(node, result, node.input(index));
    }
    return result;
}

Rule of_many(const Binary& binary) {
    return [binary](Lowering& node) { node.give(fold(node, binary)); };
}

void mean(Lowering& node) {
    const Wire sum = fold(node, arithmetic("ArithmeticAddition"));
    node.give(function("div")(node, sum, scalar_like(node, sum, static_cast<double>(node.input_count()))));
}

/// No operator of ours divides integers, but models divide their sizes.
void divide(Lowering& node) {
    const Wire x = node.input(0);
    const Wire y = node.input(1);
    if (x.desc.type != s32 || !x.constant || !y.constant || y.desc.count() != 1) {
        of_two(function("div"))(node);
        return;
    }
    const int64_t divisor = node.known_integers(1)[0];
    require(divisor != 0, "it divides by zero");
    std::vector<double> quotients = node.values(0);
    for (double& each : quotients) {
        each = std::trunc(each / static_cast<double>(divisor));
    }
    TensorDesc desc = x.desc;
    desc.shape.insert(desc.shape.begin(),
                      std::max<int64_t>(std::ssize(y.desc.shape) - std::ssize(desc.shape), 0), 1);
    node.give(node.constant(desc, quotients));
}

/// Ours takes one type, and a rounded exponent would make it another function.
Wire power(Lowering& node, const Wire& x, const Wire& y) {
    if (y.desc.type == x.desc.type) {
        return function("pow")(node, x, y);
    }
    const std::vector<double> exponents = node.values(1);
    Tensor converted({x.desc.type, y.desc.shape});
    converted.set_stored(0, exponents);
    require(converted.stored() == exponents, "the type of its base cannot hold its exponent");
    return function("pow")(node, x, cast(node, y, x.desc.type));
}

/// Before opset 7 a vector of slopes lies along the channels.
void prelu(Lowering& node) {
    const Wire x = node.input(0);
    const Wire slope = node.input(1);
    const bool per_channel = node.opset() < 7 && slope.desc.shape.size() == 1 && x.desc.shape.size() > 1;
    node.give(function("prelu")(node, x, per_channel ? aligned(x, slope, 1) : slope));
}

void logical_not(Lowering& node) {
    node.give(comparison("equal")(node, node.input(0), scalar_like(node, node.input(0), 0)));
}

Rule unary(const std::string& operation) {
    return [operation](Lowering& node) {
        node.give(node.apply_to(node.input(0), "ElementwiseUnary", {{"operation", operation}}));
    };
}

Wire activate(Lowering& node, const Wire& x, const std::string& name, float a = 1, float b = 1) {
    return node.apply_to(x, "ActivationLayer", {{"activation", name}, {"a", a}, {"b", b}});
}

Rule activation(const std::string& name, std::optional<float> default_alpha = {}) {
    return [name, default_alpha](Lowering& node) {
        node.give(
            activate(node, node.input(0), name, default_alpha ? node.real("alpha", *default_alpha) : 1));
    };
}

void gelu(Lowering& node) {
    const std::string approximate = node.word("approximate", "none");
    require(approximate == "none" || approximate == "tanh", "approximate must be none or tanh");
    node.give(activate(node, node.input(0), approximate == "tanh" ? "gelu_tanh" : "gelu"));
}

void hard_sigmoid(Lowering& node) {
    const Wire line =
        activate(node, node.input(0), "linear", node.real("alpha", 0.2F), node.real("beta", 0.5F));
    node.give(activate(node, line, "bounded_relu"));
}

void selu(Lowering& node) {
    const bool is_old = node.opset() < 6;
    const Wire elu = activate(node, node.input(0), "elu", node.real("alpha", is_old ? 1.6732F : 1.6732632F));
    node.give(activate(node, elu, "linear", node.real("gamma", is_old ? 1.0507F : 1.050701F), 0));
}

void clip(Lowering& node) {
    const auto limit = [&](const std::string& name, size_t index, float fallback) {
        if (node.opset() < 11 || !node.has_input(index)) {
            return node.opset() < 11 ? node.real(name, fallback) : fallback;
        }
        require(node.input(index).desc.count() == 1, name + " must be a scalar");
        return static_cast<float>(node.values(index)[0]);
    };
    const Wire x = node.input(0);
    const float low = limit("min", 1, -INFINITY);
    const float high = limit("max", 2, INFINITY);
    if (is_float(x.desc.type) && std::isfinite(low) && std::isfinite(high) && low <= high) {
        node.give(activate(node, x, "lu_bounded_relu", high, low));
        return;
    }
    // A limit that is not given is the end of the type's finite range.
    const TypeInfo& type = info(x.desc.type);
    const auto bound = [&](size_t index, double value) {
        return node.has_input(index) ? node.input(index).reshaped({})
                                     : scalar_like(node, x, std::clamp(value, type.lowest, type.highest));
    };
    node.give(function("min")(node, function("max")(node, x, bound(1, low)), bound(2, high)));
}

void cast_to(Lowering& node) {
    const Wire x = node.input(0);
    const auto element = static_cast<Element>(node.integer("to"));
    const std::optional<DataType> type = type_of(element);
    require(type.has_value(), "a tensor is " + name_of(element));
    // Only the 8-bit floats heed these.
    node.attribute("saturate");
    node.attribute("round_mode");
    node.give(element == Element::boolean ? comparison("not_equal")(node, x, scalar_like(node, x, 0))
                                          : cast(node, x, *type));
}

void where(Lowering& node) {
    node.give(node.apply(
        "Select", {{"input1", node.input(1)}, {"input2", node.input(2)}, {"condition", node.input(0)}}));
}

/// For an attribute that names a type, or is 0 to leave it to the inputs.
void require_no_other_type(Lowering& node, const std::string& name, DataType implied) {
    const auto element = static_cast<Element>(node.integer(name, 0));
    require(element == Element::undefined || type_of(element) == implied,
            name + " is not the type that the inputs imply");
}

int64_t axis_of_scales(Lowering& node) {
    require(node.integer("block_size", 0) == 0, "a scale for each block is not supported");
    return node.integer("axis", 1);
}

void quantize(Lowering& node) {
    const Wire x = node.input(0);
    const int64_t axis = axis_of_scales(node);
    require_no_other_type(node, "output_dtype", node.has_input(2) ? node.input(2).desc.type : u8);
    require_no_other_type(node, "precision", node.input(1).desc.type);
    node.attribute("saturate");
    node.give(node.apply_to(x, "QuantizationLayer", {}, quantized_output(node, 1, x.desc.shape, axis)));
}

void dequantize(Lowering& node) {
    const Wire x = node.input(0);
    const Wire scale = node.input(1);
    const int64_t axis = axis_of_scales(node);
    require_no_other_type(node, "output_dtype", scale.desc.type);
    if (x.desc.type != s32) {
        node.give(node.apply_to(x.as(quantized(node, x.desc, 1, 2, axis)), "DequantizationLayer", {},
                                {.type = scale.desc.type}));
        return;
    }
    // A bias. F16 could not hold its integers.
    require(is_float(scale.desc.type) && !is_narrow(scale.desc.type), "int32 needs a scale of float32");
    require(!node.has_input(2) || std::ranges::count(node.values(2), 0) == node.input(2).desc.count(),
            "the zero point of int32 must be 0");
    node.give(arithmetic("PixelWiseMultiplication")(
        node, cast(node, x, f32), scale.desc.count() == 1 ? scale.reshaped({}) : aligned(x, scale, axis)));
}

}  // namespace

Rules elementwise_rules() {
    Rules rules{
        {"Add", of_two(arithmetic("ArithmeticAddition"))},
        {"Mul", of_two(arithmetic("PixelWiseMultiplication"))},
        {"Sum", of_many(arithmetic("ArithmeticAddition"))},
        {"Min", of_many(function("min"))},
        {"Max", of_many(function("max"))},
        {"Mean", mean},
        {"Div", divide},
        {"Pow", of_two(power)},
        {"PRelu", prelu},
        {"Not", logical_not},
        {"LeakyRelu", activation("leaky_relu", 0.01F)},
        {"Elu", activation("elu", 1.0F)},
        {"Gelu", gelu},
        {"HardSigmoid", hard_sigmoid},
        {"Selu", selu},
        {"Clip", clip},
        {"Cast", cast_to},
        {"Where", where},
        {"QuantizeLinear", quantize},
        {"DequantizeLinear", dequantize},
    };
    using Names = std::initializer_list<std::pair<const char*, const char*>>;
    for (const auto& [theirs, ours] : Names{{"Sub", "sub"}, {"And", "min"}, {"Or", "max"}}) {
        rules[theirs] = of_two(function(ours));
    }
    for (const auto& [theirs, ours] : Names{{"Equal", "equal"},
                                            {"Xor", "not_equal"},
                                            {"Greater", "greater"},
                                            {"GreaterOrEqual", "greater_equal"},
                                            {"Less", "less"},
                                            {"LessOrEqual", "less_equal"}}) {
        rules[theirs] = of_two(comparison(ours));
    }
    for (const char* name : {"Exp", "Log", "Reciprocal", "Neg", "Sin", "Erf", "Round", "Floor", "Ceil"}) {
        rules[name] = unary(name);
    }
    for (const auto& [theirs, ours] : Names{{"Relu", "relu"},
                                            {"Sigmoid", "logistic"},
                                            {"Tanh", "tanh"},
                                            {"Softplus", "soft_relu"},
                                            {"HardSwish", "hard_swish"},
                                            {"Abs", "abs"},
                                            {"Sqrt", "sqrt"}}) {
        rules[theirs] = activation(ours);
    }
    return rules;
}

}  // namespace assay::formats::onnx
