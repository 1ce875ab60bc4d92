#pragma once

#include "assay/framework/spec/evaluation.hpp"

namespace assay::reference {

/// What an evaluator returns. A list in braces would copy every element.
template <std::same_as<Expected>... Each>
std::vector<Expected> outputs(Each... each) {
    std::vector<Expected> all;
    (all.push_back(std::move(each)), ...);
    return all;
}

}  // namespace assay::reference
