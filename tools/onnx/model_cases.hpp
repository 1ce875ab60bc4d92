// The layers of a model as cases, with the model's own shapes and weights.
#pragma once

#include "assay/framework/suite/suite.hpp"

namespace assay::formats::onnx {

/// The value of each symbolic size. One that has no symbol is called INPUT.AXIS.
using Symbols = std::map<std::string, int64_t>;

/// A node whose case is always skipped.
struct UncheckedNode {
    /// Its position in the model, from 1.
    size_t number = 0;
    /// That of its case, without the backend.
    std::string name;
    std::string reason;
    /// It reads a tensor of unknown shape, so an earlier node is to blame.
    bool lacks_shape = false;
};

struct ModelCases {
    /// In the model's order.
    std::vector<TestPtr> tests;
    std::vector<UncheckedNode> unchecked;
    size_t nodes = 0;
    /// Those that only compute constants and shapes, or pass a tensor on, and so have no case.
    size_t folded = 0;
};

/// The seed decides the model's inputs. Throws InputError and Interrupted.
ModelCases model_cases(const std::string& path, const Symbols& symbols, uint64_t seed);

/// A line for a file of skips, which matches the cases of these nodes on any backend and no others.
std::string pattern_of(const std::vector<UncheckedNode>& nodes);

}  // namespace assay::formats::onnx
