#include "assay/datasets/network_movement.hpp"

namespace assay::datasets {

Dataset network_permutes() {
    return rows({"input=1x128x12x64:perm=0x2x1x3", "input=1x128x12x64:perm=0x2x3x1",
                 "input=1x3x224x224:perm=0x2x3x1"});
}

Dataset network_reshapes() {
    return rows({"input=1x128x768:shape=0x0x12x64", "input=1x128x12x64:shape=0x0x-1",
                 "input=1x1280x1x1:shape=1x-1", "input=1x2048x1x1:shape=1x-1"});
}

Dataset network_pads() {
    return rows({"input=1x56x56x144:pads=0x0x0x0x0x1x1x0", "input=1x3x224x224:pads=0x0x3x3x0x0x3x3"});
}

Dataset network_slices() {
    return rows({"input=1x128x2304:starts=0:ends=768:axes=-1", "input=512x768:starts=0:ends=128"});
}

Dataset network_gathers() {
    return rows({"input=512x768:indices=1x128", "input=2x768:indices=1x128",
                 "input=1x128x768:indices=scalar:axis=1"});
}

Dataset network_binaries() {
    return rows({"input1=1x128x768:input2=1x128x1", "input1=1x128x768:input2=scalar:operation=pow",
                 "input1=1x128x768:input2=1x128x1:operation=div",
                 "input1=1x12x128x128:input2=scalar:operation=div"});
}

}  // namespace assay::datasets
