#include "assay/datasets/common.hpp"

#include "assay/framework/check/memory_layout.hpp"

namespace assay::datasets {

Dataset float_types() {
    return make("type", {f32, f16});
}

Dataset quantized_types() {
    return make("type", {qasymm8, qasymm8_signed});
}

Dataset float_and_quantized_types() {
    return concat(float_types(), quantized_types());
}

Dataset types_with_shared_quantization() {
    return rows({"type=QASYMM8:input.quant=0.05_117:output.quant=0.05_117",
                 "type=QASYMM8_SIGNED:input.quant=0.05_7:output.quant=0.05_7"});
}

Dataset memory_layouts() {
    return make("memory", memory_layout_names());
}

Dataset image_layouts(const std::string& column) {
    return make(column, {"NCHW", "NHWC"});
}

Dataset tail_sizes(const std::string& column) {
    return make(column, {1, 3, 4, 7, 9, 15, 16, 17, 33});
}

Dataset flag(const std::string& column) {
    return make(column, {false, true});
}

}  // namespace assay::datasets
