// What a case will take, for sharing cases among machines and jobs.
#pragma once

#include <map>

#include "assay/framework/suite/case.hpp"

namespace assay {

/// The bytes that a case adds at its peak, in the runner and a worker together, if it runs on so many
/// backends in turn. A case that has no tensors to go by, or is broken, gets a flat amount.
uint64_t estimated_memory(const Case& which, size_t backends);

/// Roughly the nanoseconds that a case takes on one backend. Every machine gets the same number, and so
/// splits a run in the same way.
uint64_t estimated_cost(const Case& which);

/// estimated_cost() for many rows of one test. Making a case's fills takes longer than all else, so each case
/// is taken to have as many as the first of its type had.
class CostEstimator {
public:
    uint64_t cost_of(const Case& which);

private:
    std::map<std::string, size_t> fills_by_type_;
};

}  // namespace assay
