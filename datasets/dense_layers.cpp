#include "assay/datasets/dense_layers.hpp"

namespace assay::datasets {

Dataset small_dense_layers() {
    return rows({"input=1x1x8:n=16", "input=3x1x1x1:n=10", "input=1:n=10", "input=3x1:n=10",
                 "input=7x5x9:n=271", "input=3x7x5x9:n=271", "input=2x3x7x5x9:n=271", "input=201:n=529",
                 "input=3x201:n=529"});
}

Dataset large_dense_layers() {
    return rows({"input=257x5x9:n=2123", "input=2x257x5x9:n=2123", "input=3x2x257x5x9:n=2123",
                 "input=3127:n=989", "input=2x3127:n=989"});
}

}  // namespace assay::datasets
