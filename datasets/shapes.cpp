#include "assay/datasets/shapes.hpp"

namespace assay::datasets {

Dataset tail_shapes(const std::string& column) {
    return make(column, {"3", "5x1", "3x4", "3x7", "2x3x9", "5x15", "2x16", "3x2x17", "2x1x3x33", "67",
                         "2x3x1x2x5", "2x2x2x2x2x3", "3x8"});
}

Dataset small_shapes(const std::string& column) {
    return make(column, {"11x11", "7x13x27", "2x17x27x31", "4x2x13x27", "1"});
}

Dataset large_shapes(const std::string& column) {
    return make(column, {"3x70001", "70001x3", "5x97x2063"});
}

Dataset tail_images(const std::string& column) {
    // Where C, H and W are equal, taking the wrong axis stays inside every tensor.
    return make(column, {"2x1x3x7", "2x3x2x1", "2x4x4x4", "1x7x1x3", "2x9x1x15", "1x15x2x9", "1x16x1x17",
                         "2x17x1x16", "1x33x1x1", "1x2x1x33", "3x5x5x5"});
}

Dataset broadcast_pairs() {
    return rows({"input1=3x17:input2=17", "input1=9:input2=2x3x9", "input1=5x7:input2=5x1",
                 "input1=4x1:input2=4x19", "input1=5x1:input2=1x5", "input1=2x3x5:input2=1",
                 "input1=scalar:input2=3x6", "input1=3x3x3:input2=3x1x3", "input1=2x1x4x1:input2=3x1x5",
                 "input1=1x4x1x1:input2=2x4x4x4", "input1=2x1x2x1x2x1:input2=1x3x1x2x1x3"});
}

}  // namespace assay::datasets
