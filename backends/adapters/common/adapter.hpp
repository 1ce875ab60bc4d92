// What the adapters for outside libraries have in common.
#pragma once

#include "assay/backends/common/registry.hpp"
#include "assay/backends/common/rules.hpp"
#include "assay/plugin.hpp"

namespace assay::backends {

using plugin::Unsupported;

/// `names` are a library's ways of using the processor. Describes the one that `options` asks for, by default
/// the first, and returns its position.
size_t describe_processor(const assay_options& options, assay_device_info& info,
                          const std::vector<std::string>& names, const std::string& library,
                          const char* profile);

/// Throws Unsupported, for a valid call that the library has no way to express.
void require_support(bool holds, const std::string& reason);

/// Whether these inputs, which a library may keep a copy of, hold the same values in every run.
bool are_constant(const Call& call, std::initializer_list<const char*> roles);

/// Takes the place of a plan where the library's own validation is to answer an invalid call.
template <class Plan>
struct Request {
    static constexpr const char* name = Plan::name;

    Call call;
    /// Whether the call keeps the operator's rules.
    bool is_valid = true;

    static Request read(const Call& call) {
        try {
            Plan::read(call);
            return {call, true};
        } catch (const plugin::Invalid&) {
            return {call, false};
        }
    }
};

/// A plan together with its call, for a library that takes attributes which the plan has worked away.
template <class Plan>
struct Checked : Plan {
    static constexpr bool is_valid = true;

    Call call;

    static Checked read(const Call& call) { return {Plan::read(call), call}; }
};

bool have_one_quantization(const Tensor& first, const Tensor& second);

/// A library refuses what is invalid and what it lacks alike; the operator's rules tell which this is.
[[noreturn]] void pass_on_refusal(bool call_is_valid, const std::string& reason);

}  // namespace assay::backends
