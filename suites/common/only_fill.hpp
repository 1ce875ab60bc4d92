#pragma once

#include "assay/framework/suite/suite.hpp"

namespace assay::suites {

/// Makes a test run just this one of its specification's fills: one that holds every possible input, or
/// ordinary data on tensors that are there for their size.
inline void only_fill(Test& test, const std::string& name) {
    test.fills = [name](const Call& call, const Profile& profile) {
        std::vector<Fill> fills = specification_of(call.op).fills(call, profile);
        std::erase_if(fills, [&](const Fill& fill) { return fill.name != name; });
        return fills;
    };
}

}  // namespace assay::suites
