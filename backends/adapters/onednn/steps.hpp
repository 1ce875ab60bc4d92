// Runs oneDNN's primitives.
#pragma once

#include <oneapi/dnnl/dnnl.hpp>

#include "assay/backends/adapters/common/adapter.hpp"
#include "assay/backends/adapters/common/view.hpp"
#include "assay/backends/common/activation.hpp"

namespace assay::backends::onednn {

using Desc = dnnl::memory::desc;
using Arguments = std::unordered_map<int, dnnl::memory>;

constexpr auto inference = dnnl::prop_kind::forward_inference;

/// The elements of `tensor`, as these sizes and strides arrange them.
Desc desc_of(const Tensor& tensor, const Dims& sizes, const Dims& strides);
Desc desc_of(const View& view);
/// oneDNN always counts the axes of images as N, C, H, W, and tells a layout by its strides.
Desc images_of(const Tensor& tensor, Layout layout);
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
/// For a sum of products of `input` and `weights`. Several scales lie along the output's second axis.
dnnl::primitive_attr attributes_of_products(const Tensor& input, const Tensor& weights, const Tensor& output,
                                            const Activation& activation);
/// For a result that is a sum of `count` elements of `input`, or for 1 any value between them.
dnnl::primitive_attr requantizing(const Tensor& input, const Tensor& output, int64_t count = 1);

struct Context {
    dnnl::engine engine{dnnl::engine::kind::cpu, 0};
    dnnl::stream stream{engine};
};

/// The primitives of one operator, in order.
class Steps final : public plugin::Operation {
public:
    explicit Steps(Context& context) : context_(context) {}

    /// assay's guarded memory, wherever that is in each run. `offset` counts elements.
    dnnl::memory bind(const Tensor& tensor, const Desc& desc, int64_t offset = 0);
    /// `memory` if it lies as `wanted`; otherwise memory that a reorder fills from it.
    dnnl::memory read(const dnnl::memory& memory, const Desc& wanted);
    /// `memory` if it lies as `wanted`; otherwise memory that is reordered into it after the last step.
    dnnl::memory write(const dnnl::memory& memory, const Desc& wanted);
    /// An input or output, or a dense copy of it.
    dnnl::memory without_gaps(const Tensor& tensor, int rank = 1);
    /// The same for those of its elements that `desc` walks.
    dnnl::memory without_gaps(const Tensor& tensor, const Desc& desc, int64_t offset = 0);

    /// `memory`, which holds `input`; or a copy if `output` overwrites that. oneDNN allows an overlap only
    /// where a primitive's guide says so.
    dnnl::memory apart_from(const Tensor& output, const Tensor& input, const dnnl::memory& memory);

    void add(const dnnl::primitive& primitive, Arguments arguments);
    void reorder(const dnnl::memory& from, const dnnl::memory& to,
                 const dnnl::primitive_attr& attributes = {});
    /// Applies each function in turn. The two memories lie alike.
    void apply(const std::vector<Eltwise>& functions, dnnl::memory from, const dnnl::memory& to);

    void run() override;

private:
    struct Step {
        dnnl::primitive primitive;
        Arguments arguments;
    };

    Context& context_;
    std::vector<std::tuple<Tensor, int64_t, dnnl::memory>> bound_;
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
