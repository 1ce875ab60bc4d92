#pragma once

#include <map>

#include "assay/framework/suite/case.hpp"

namespace assay {

/// estimated_cost() for many rows of one test. Making a case's fills takes longer than all else, so each case
/// is taken to have as many as the first of its type had.
class CostEstimator {
public:
    uint64_t cost_of(const Case& which);

private:
    std::map<std::string, size_t> fills_by_type_;
};

}  // namespace assay
