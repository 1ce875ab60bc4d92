// Runs CLBlast's routines.
#pragma once

#include <clblast.h>
#include <clblast_half.h>

#include "assay/backends/adapters/common/adapter.hpp"
#include "assay/backends/adapters/common/view.hpp"
#include "assay/backends/cl/api.hpp"
#include "assay/backends/common/activation.hpp"

namespace assay::backends::blast {

struct Context {
    cl::ContextHandle context;
    cl::QueueHandle queue;
    bool has_half = false;
};

/// Where the first element of a tensor is.
struct Place {
    cl_mem buffer = nullptr;
    /// In elements.
    size_t offset = 0;
};

/// CLBlast's `half` is the bits of one.
template <class T>
T scalar(float value) {
    if constexpr (std::is_same_v<T, half>) {
        return FloatToHalf(value);
    } else {
        return value;
    }
}

/// The calls of one operator, in order, and the device's copies of its allocations.
class Routines final : public plugin::DeviceOperation {
public:
    using Routine = std::function<clblast::StatusCode(cl_command_queue*)>;

    Routines(const Context& context, const Call& call);

    bool has_half() const { return context_.has_half; }
    Place place_of(const Tensor& tensor) const;
    /// Room for a dense tensor like this one.
    Place scratch_for(const Tensor& tensor);
    /// The same, with zeros in it when the next routine runs.
    Place zeros_for(const Tensor& tensor);

    void add(Routine routine) { routines_.push_back(std::move(routine)); }
    /// Copies operand 0 of `loops` to operand 1, a row at a time.
    template <class T>
    void copy(const Loops& loops, Place from, Place to) {
        for (int64_t row = 0; row < loops.rows(); ++row) {
            add([=](cl_command_queue* queue) {
                return clblast::Copy<T>(loops.columns(), from.buffer, from.offset + loops.row_offset(0, row),
                                        loops.strides[0].back(), to.buffer,
                                        to.offset + loops.row_offset(1, row), loops.strides[1].back(), queue);
            });
        }
    }
    /// The elements of `view` without gaps: in place, or in a copy. That of an output goes back after the
    /// last routine, and is filled too, so that CLBlast meets its poison.
    template <class T>
    Place dense(const View& view) {
        const Place own = place_of(view.tensor);
        if (view.is_dense()) {
            return own;
        }
        const Place scratch = scratch_for(view.tensor);
        copy<T>(Loops::merge(view.shape, {view.strides, dense_strides(view.shape)}), own, scratch);
        if (view.tensor.is_output()) {
            routines_.swap(write_backs_);
            copy<T>(Loops::merge(view.shape, {dense_strides(view.shape), view.strides}), scratch, own);
            routines_.swap(write_backs_);
        }
        return scratch;
    }

    void upload(size_t buffer, const void* bytes) override;
    void download(size_t buffer, void* bytes) override;
    void run() override;

private:
    cl_mem new_buffer(size_t bytes);

    const Context& context_;
    std::vector<cl::BufferHandle> buffers_;
    std::vector<size_t> sizes_;
    std::vector<Routine> routines_;
    std::vector<Routine> write_backs_;
};

/// Each operator adds to the routines that it is given, and returns nothing.
using Operators = Registry<Routines, void>;

inline void require_no_activation(const Activation& activation) {
    require_support(activation.kind <= Activation::identity, "CLBlast has no activations");
}

/// Calls `define` with a float or a half, as the type of `tensor` is. Throws Unsupported for other types.
template <class Define>
void with_type_of(const Routines& routines, const Tensor& tensor, const Define& define) {
    require_support(tensor.is_float(), "CLBlast has only floats");
    if (tensor.type() == ASSAY_F16) {
        require_support(routines.has_half(), "CLBlast's F16 needs a device with cl_khr_fp16");
        define(half{});
    } else {
        define(float{});
    }
}

}  // namespace assay::backends::blast
