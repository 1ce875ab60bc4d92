#include "assay/datasets/lines.hpp"

namespace assay::datasets {

Dataset tail_lines() {
    return rows({"input=9x1:axis=-1", "input=35x2:axis=-1", "input=19x3:axis=1", "input=3x4x4:axis=-1",
                 "input=7:axis=0", "input=2x3x9:axis=2", "input=5x15:axis=-1", "input=3x16:axis=1",
                 "input=5x8:axis=1", "input=3x2x32:axis=2", "input=3x2x17:axis=-1", "input=2x1x3x33:axis=3",
                 "input=2x19:axis=0", "input=2x3x9:axis=-2", "input=5x5x5:axis=1", "input=9x2x4:axis=-3",
                 "input=2x2x3x1x2x3:axis=2", "input=2x3x2x2x2x3:axis=-6", "input=2x2x2x2x2x5:axis=5"});
}

Dataset long_lines() {
    return rows({"input=3x259:axis=1", "input=67x5:axis=0"});
}

Dataset huge_lines() {
    return rows({"input=2x70001:axis=1", "input=70001x3:axis=0", "input=70001x3:axis=1"});
}

Dataset imagenet_logits() {
    return rows({"input=8x1000"});
}

Dataset bert_base_scores() {
    return rows({"input=1x12x128x128"});
}

Dataset bert_base_states() {
    return rows({"input=1x128x768"});
}

Dataset imagenet_global_averages() {
    return rows({"input=1x7x7x1280:axes=1x2", "input=1x2048x7x7:axes=2x3"});
}

}  // namespace assay::datasets
