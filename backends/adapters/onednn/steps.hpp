// Runs oneDNN's primitives.
#pragma once

#include <oneapi/dnnl/dnnl.hpp>

#include "assay/backends/adapters/common/adapter.hpp"
#include "assay/backends/common/activation.hpp"

namespace assay::backends::onednn {

using Desc = dnnl::memory::desc;

/// The elements of `tensor`, as these sizes and strides arrange them.
Desc desc_of(const Tensor& tensor, const Dims& sizes, const Dims& strides);
/// With leading sizes of 1 up to `rank`.
Desc desc_of(const Tensor& tensor, int rank = 1);
/// The same sizes and type without gaps, in the same order of axes.
Desc dense(const Desc& desc);

/// An activation as oneDNN names it.
struct Eltwise {
    dnnl::algorithm algorithm;
    float alpha = 0;
    float beta = 0;
};
/// Usually one; none for the identity. `unit` is the real value of a step of a quantized result.
std::vector<Eltwise> eltwise_of(const Activation& activation, float unit = 1);
dnnl::primitive_attr attributes_with(dnnl::post_ops operations, const std::vector<Eltwise>& last);

struct Context {
    dnnl::engine engine{dnnl::engine::kind::cpu, 0};
    dnnl::stream stream{engine};
};

/// The primitives of one operator, in order.
class Steps final : public plugin::Operation {
public:
    explicit Steps(Context& context) : context_(context) {}

    /// assay's guarded memory, wherever that is in each run.
    dnnl::memory bind(const Tensor& tensor, const Desc& desc);
    /// `memory` if it lies as `wanted`; otherwise memory that a reorder fills from it.
    dnnl::memory read(const dnnl::memory& memory, const Desc& wanted);
    /// `memory` if it lies as `wanted`; otherwise memory that is reordered into it after the last step.
    dnnl::memory write(const dnnl::memory& memory, const Desc& wanted);
    /// A tensor, or a dense copy of it.
    dnnl::memory read_dense(const Tensor& tensor, int rank = 1);

    void add(const dnnl::primitive& primitive, std::unordered_map<int, dnnl::memory> arguments);
    void reorder(const dnnl::memory& from, const dnnl::memory& to,
                 const dnnl::primitive_attr& attributes = {});

    void run() override;

private:
    struct Step {
        dnnl::primitive primitive;
        std::unordered_map<int, dnnl::memory> arguments;
    };

    Context& context_;
    std::vector<std::pair<Tensor, dnnl::memory>> bound_;
    std::vector<Step> steps_;
    std::vector<Step> write_backs_;
};

/// Returns what `create` does. If oneDNN refuses to, throws Invalid or Unsupported.
template <class Create>
auto ask(bool call_is_valid, const Create& create) {
    try {
        return create();
    } catch (const dnnl::error& error) {
        if (error.status != dnnl_unimplemented && error.status != dnnl_invalid_arguments) {
            throw;
        }
        pass_on_refusal(call_is_valid, std::string("oneDNN ") + error.what());
    }
}

using Operators = Registry<Context, std::unique_ptr<Steps>>;

}  // namespace assay::backends::onednn
