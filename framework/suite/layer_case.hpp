// One layer of a graph as an ordinary case.
#pragma once

#include "assay/framework/graph/graph.hpp"
#include "assay/framework/suite/suite.hpp"

namespace assay::graph {

/// Gives the bytes of `data`, which it shares rather than copies until then.
Generator copy_of(SharedTensor data);

/// The layer's inputs, taken from `tensors` by their ids.
Fill given_inputs(const Layer& layer, const std::vector<SharedTensor>& tensors);

/// A test with the layer's name, whose one case is the layer's call on these fills. `columns` are added to
/// its row.
Test test_of(const Layer& layer, std::vector<Fill> fills, const Row& columns = {});

}  // namespace assay::graph
