// What an operator becomes on a GPU: buffers, and launches that run in order.
#pragma once

#include "assay/backends/common/registry.hpp"
#include "assay/backends/gpu/kernel.hpp"

namespace assay::backends::gpu {

struct Limits {
    int64_t buffer_bytes = 0;
    int64_t groups = 0;
    int64_t group_size = 0;
    /// Of one kernel.
    int64_t tensors = 0;
};

struct BufferPlan {
    size_t bytes = 0;
    /// Empty unless the buffer is a constant.
    std::vector<std::byte> contents;
};

/// Touches no device, so it also answers `validate`. What the limits forbid throws plugin::Unsupported.
class Job {
public:
    /// Has the call's operator fill the job.
    Job(const Call& call, const Limits& limits);

    /// Dense memory that one launch writes for a later one.
    View scratch(assay_type type, const Dims& shape);
    /// An F32 vector.
    View constant(std::span<const float> values);
    /// Vectors of one element. They stand in for an absent tensor, which then needs no program of its own.
    View zero(assay_type type);
    View one(assay_type float_type);

    /// Runs `groups` work groups, in several launches if the device demands it.
    void launch(Kernel kernel, int64_t groups);

    /// The call's allocations come first, under their own numbers.
    const std::vector<BufferPlan>& buffers() const { return buffers_; }
    const std::vector<Launch>& launches() const { return launches_; }

private:
    View filled(assay_type type, int64_t count, const void* bytes);
    void add_buffer(size_t bytes);
    void check_reach(const View& view) const;

    Limits limits_;
    std::vector<BufferPlan> buffers_;
    std::vector<Launch> launches_;
};

using Operators = Registry<Job, void>;

inline int64_t divide_up(int64_t count, int64_t step) {
    return (count + step - 1) / step;
}

}  // namespace assay::backends::gpu
