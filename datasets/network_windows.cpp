#include "assay/datasets/network_windows.hpp"

namespace assay::datasets {

Dataset resnet50_pooling() {
    return rows({"image=1x64x112x112:kernel=3x3:strides=2x2:pads=1x1x1x1",
                 "image=1x2048x7x7:operation=average:global=true"});
}

Dataset mobilenet_v2_pooling() {
    return rows({"image=1x1280x7x7:operation=average:global=true"});
}

Dataset bert_base_attention() {
    return rows({"query=1x12x128x64:keys=128:mask=1x1x1x128"});
}

}  // namespace assay::datasets
