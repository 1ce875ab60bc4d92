#include "assay/datasets/activations.hpp"

namespace assay::datasets {

Dataset all_activations() {
    return rows({"activation=identity", "activation=relu", "activation=bounded_relu:a=3.3",
                 "activation=lu_bounded_relu:a=2.5:b=-1.3", "activation=leaky_relu:a=0.1",
                 "activation=soft_relu", "activation=elu:a=1.7", "activation=logistic", "activation=tanh",
                 "activation=tanh:a=1.7:b=0.6", "activation=hard_swish", "activation=swish",
                 "activation=swish:a=1.702", "activation=gelu", "activation=gelu_tanh", "activation=abs",
                 "activation=square", "activation=sqrt", "activation=linear:a=-0.7:b=1.3"});
}

Dataset fused_clamps(int lower) {
    return concat(rows({"", "activation=relu", "activation=bounded_relu:a=6"}),
                  combine(rows({"activation=lu_bounded_relu:a=8"}), make("b", {lower})));
}

}  // namespace assay::datasets
