// Puts tensors into allocations, takes them out again, and checks every other byte.
#pragma once

#include "assay/framework/check/finding.hpp"
#include "assay/framework/numeric/random.hpp"
#include "assay/framework/numeric/tensor.hpp"
#include "assay/framework/spec/call.hpp"

namespace assay {

/// Copies between a dense tensor and its place in an allocation.
void scatter(const Tensor& tensor, const Operand& where, Bytes& buffer);
Tensor gather(const Operand& where, const Bytes& buffer);

/// The allocations of a call that is laid out. `contents` has a tensor for each operand; that of an output
/// which is computed in place is not used. All other bytes hold canaries: random, so that a copy of one
/// differs from what it replaces, and NaN around a float tensor, so that reading one shows in the result.
std::vector<Bytes> allocate(const Call& call, const std::vector<const Tensor*>& contents,
                            const Random& random);

/// What changed in one allocation, apart from the elements of outputs.
std::vector<Finding> find_stray_writes(const Call& call, size_t buffer, const Bytes& before, Bytes after);

}  // namespace assay
