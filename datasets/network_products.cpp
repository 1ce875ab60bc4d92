#include "assay/datasets/network_products.hpp"

namespace assay::datasets {

Dataset mobilenet_v2_convolutions() {
    return rows({"image=1x3x224x224:filters=32:kernel=3x3:strides=2x2:pads=0x0x1x1",
                 "image=1x64x14x14:filters=384:kernel=1x1", "image=1x960x7x7:filters=160:kernel=1x1"});
}

Dataset mobilenet_v2_depthwise_convolutions() {
    return rows({"image=1x144x56x56:filters=144:kernel=3x3:strides=2x2:pads=0x0x1x1",
                 "image=1x384x14x14:filters=384:kernel=3x3:pads=1x1x1x1",
                 "image=1x960x7x7:filters=960:kernel=3x3:pads=1x1x1x1"});
}

Dataset resnet50_convolutions() {
    return rows({"image=1x3x224x224:filters=64:kernel=7x7:strides=2x2:pads=3x3x3x3",
                 "image=1x256x56x56:filters=128:kernel=1x1:strides=2x2",
                 "image=1x512x7x7:filters=512:kernel=3x3:pads=1x1x1x1",
                 "image=1x64x56x56:filters=64:kernel=1x1"});
}

Dataset bert_base_projections() {
    return rows({"m=128:n=768:k=768"});
}

Dataset image_classifiers() {
    return rows({"m=1:n=1000:k=1280", "m=1:n=1000:k=2048"});
}

Dataset bert_base_attention_products() {
    return rows(
        {"input1=1x12x128x64:input2=1x12x128x64:transpose2=true", "input1=1x12x128x128:input2=1x12x128x64"});
}

}  // namespace assay::datasets
