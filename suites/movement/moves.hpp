// The tests that the operators that move data share.
#pragma once

#include "assay/framework/suite/suite.hpp"

namespace assay::suites {

/// The floats, the 8-bit quantized types, U8 and S32.
Dataset movement_types();

struct MoveRows {
    /// At least five tiny calls, some with rows longer than the widest vector.
    Dataset small;
    /// For nightly: real layers, and more rows or columns than 16 bits count.
    Dataset large;
    /// Calls that break the operator's own rules.
    Dataset invalid;
};

/// Runs, inference and refusals for each type, with the refusals of types and quantizations.
void define_moves(Suite& suite, const MoveRows& calls);

/// An output with the elements of `input`.
void output_like(CallBuilder& call, const Operand& input);

}  // namespace assay::suites
