#include "assay/tools/onnx/rules/rule.hpp"

namespace assay::formats::onnx {
namespace {

void gemm(Lowering& node) {
    std::vector<graph::Node::Input> inputs{{"input1", node.input(0)}, {"input2", node.input(1)}};
    const float beta = node.real("beta", 1);
    if (node.opset() >= 29 && beta == 0) {
        // Not even a NaN of the bias reaches the result.
        node.ignore_input(2);
    } else if (node.has_input(2)) {
        inputs.push_back({"bias", node.input(2)});
    }
    // Before opset 7 the bias is broadcast only on request, which makes no valid node mean something else.
    node.attribute("broadcast");
    node.give(node.apply("GEMM", inputs,
                         {{"alpha", node.real("alpha", 1)},
                          {"beta", beta},
                          {"transpose1", node.flag("transA")},
                          {"transpose2", node.flag("transB")}}));
}

void matmul(Lowering& node) {
    node.give(node.apply("MatMul", {{"input1", node.input(0)}, {"input2", node.input(1)}}));
}

void quantized_matmul(Lowering& node) {
    const Wire a = node.input(0);
    const Wire b = node.input(3);
    node.give(node.apply("MatMul",
                         {{"input1", a.as(quantized(node, a.desc, 1, 2))},
                          {"input2", b.as(quantized(node, b.desc, 4, 5, -1))}},
                         {}, quantized_output(node, 6)));
}

void integer_matmul(Lowering& node) {
    const Wire a = node.input(0);
    const Wire b = node.input(1);
    Shape shape = a.desc.shape;
    require(!shape.empty(), "its first input must not be a scalar");
    const Shape rows{element_count(shape, 0, shape.size() - 1), shape.back()};
    const Wire product = node.apply("GEMMLowp",
                                    {{"input1", a.as(quantized(node, {a.desc.type, rows}, {}, 2))},
                                     {"input2", b.as(quantized(node, b.desc, {}, 3))}},
                                    {}, {.type = s32});
    shape.back() = product.desc.shape.back();
    node.give(product.reshaped(shape));
}

}  // namespace

Rules product_rules() {
    return {{"Gemm", gemm},
            {"MatMul", matmul},
            {"QLinearMatMul", quantized_matmul},
            {"MatMulInteger", integer_matmul}};
}

}  // namespace assay::formats::onnx
