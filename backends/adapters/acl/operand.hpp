#pragma once

#include <arm_compute/core/ITensor.h>
#include <arm_compute/core/TensorInfo.h>

#include "assay/backends/adapters/common/adapter.hpp"

namespace assay::backends::acl {

/// ACL lists sizes innermost first.
arm_compute::TensorShape shape_of(const Dims& sizes);

/// One of assay's tensors as ACL sees it. ACL works in assay's guarded memory, unless configuring has asked
/// for padding around the tensor: then it works in a padded copy.
class Operand final : public arm_compute::ITensor {
public:
    Operand(const Tensor& tensor, arm_compute::DataLayout layout);

    arm_compute::ITensorInfo* info() const override { return &info_; }
    arm_compute::ITensorInfo* info() override { return &info_; }
    uint8_t* buffer() const override { return data_; }

    /// Before each run.
    void load();
    /// After each run, for an output.
    void store() const;

private:
    void copy_rows(bool into_padded) const;

    Tensor tensor_;
    mutable arm_compute::TensorInfo info_;
    std::vector<uint8_t> padded_;
    uint8_t* data_ = nullptr;
};

}  // namespace assay::backends::acl
