#pragma once

#include "assay/framework/check/examine.hpp"
#include "assay/framework/graph/graph.hpp"

namespace assay::graph {

/// Takes a graph through a device layer by layer, and stops at the first that is wrong. `random` decides the
/// data of its sources.
void check_graph(const Graph& graph, const Random& random, MemoryLayout layout,
                 const Examination& examination);

/// The bytes that this takes at its peak.
uint64_t memory_of(const Graph& graph, MemoryLayout layout);

/// The layer's inputs, taken from `tensors` by their ids.
Fill inputs_of(const Layer& layer, const std::vector<SharedTensor>& tensors);

/// What a fast-math hint leaves of a profile: all that either it or `fast` allows.
Profile with_fast_math(const Profile& declared);

}  // namespace assay::graph
