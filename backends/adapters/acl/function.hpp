// Runs one of ACL's NEON functions.
#pragma once

#include <arm_compute/runtime/IFunction.h>

#include "assay/backends/adapters/acl/operand.hpp"
#include "assay/backends/common/activation.hpp"

namespace assay::backends::acl {

/// A function's tensors in the order of its parameters, with null for one that the call leaves out.
using Operands = std::vector<std::shared_ptr<Operand>>;

/// How to put a call to ACL.
struct Recipe {
    Call call;
    bool call_is_valid = true;
    std::vector<const char*> roles;
    std::function<arm_compute::Status(const Operands&)> validate;
    std::function<std::unique_ptr<arm_compute::IFunction>(const Operands&)> configure;
    arm_compute::DataLayout layout = arm_compute::DataLayout::NCHW;
    /// Otherwise the function keeps something of an input that changes, and is configured anew for each run.
    bool is_reusable = true;
};

/// Every function's `validate` and `configure` take its tensors, and then its settings.
template <class Layer, class Plan, size_t count, class... Settings>
Recipe recipe_for(const Request<Plan>& request, const std::array<const char*, count>& roles,
                  Settings... settings) {
    Recipe recipe{request.call, request.is_valid, {roles.begin(), roles.end()}};
    [&]<size_t... i>(std::index_sequence<i...>) {
        recipe.validate = [=](const Operands& tensors) {
            return Layer::validate((tensors[i] ? tensors[i]->info() : nullptr)..., settings...);
        };
        recipe.configure = [=](const Operands& tensors) {
            auto layer = std::make_unique<Layer>();
            layer->configure(tensors[i].get()..., settings...);
            return layer;
        };
    }
    (std::make_index_sequence<count>());
    return recipe;
}

/// Throws Invalid or Unsupported, in ACL's words, if ACL refuses the call.
void validate(const Recipe& recipe);
std::unique_ptr<plugin::Operation> configure(const Recipe& recipe);

/// Not enabled for `none`.
arm_compute::ActivationLayerInfo activation_info(const Activation& activation);

/// ACL's state is global.
struct Context {};
using Operators = Registry<Context, Recipe>;

}  // namespace assay::backends::acl
