// The layers of a model as cases, with the model's own shapes and weights.
#pragma once

#include "assay/framework/suite/suite.hpp"

namespace assay::formats::onnx {

/// The value of each symbolic size. One that has no symbol is called INPUT.AXIS.
using Symbols = std::map<std::string, int64_t>;

struct ModelCases {
    /// In the model's order. That of a node which is not supported is always skipped.
    std::vector<TestPtr> tests;
    /// The name of each such case, and why.
    std::vector<std::string> unsupported;
    size_t nodes = 0;
    /// Those that only compute constants and shapes, or pass a tensor on, and so have no case.
    size_t folded = 0;
};

/// The seed decides the model's inputs. Throws InputError and Interrupted.
ModelCases model_cases(const std::string& path, const Symbols& symbols, uint64_t seed);

}  // namespace assay::formats::onnx
