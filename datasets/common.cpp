#include "assay/datasets/common.hpp"

#include "assay/framework/judge/layout.hpp"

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
