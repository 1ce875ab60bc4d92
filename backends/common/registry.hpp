// Lets each operator of a backend register itself.
#pragma once

#include <functional>
#include <map>
#include <string>

#include "assay/plugin_call.hpp"

namespace assay::backends {

/// The operators of one backend, which builds each into a `Result` with the help of its `Context`.
///
/// A plan is a struct of this folder: the name of an operator, and `read`, which checks a call against the
/// operator's rules, gives its outputs their shapes, and returns what a kernel needs to know.
template <class Context, class Result>
class Registry {
public:
    /// For `const bool registered = Operators::add(&configure);` at namespace scope.
    template <class Plan>
    static bool add(Result (*build)(Context&, const Plan&)) {
        entries()[Plan::name] = {
            [](const plugin::Call& call) { Plan::read(call); },
            [build](Context& context, const plugin::Call& call) { return build(context, Plan::read(call)); }};
        return true;
    }

    /// Serves as both `validate` and `infer`.
    static void check(const plugin::Call& call) { find(call).check(call); }
    static Result build(Context& context, const plugin::Call& call) {
        return find(call).build(context, call);
    }

private:
    struct Entry {
        std::function<void(const plugin::Call&)> check;
        std::function<Result(Context&, const plugin::Call&)> build;
    };

    static std::map<std::string, Entry, std::less<>>& entries() {
        static std::map<std::string, Entry, std::less<>> all;
        return all;
    }

    static const Entry& find(const plugin::Call& call) {
        const auto found = entries().find(call.op());
        if (found == entries().end()) {
            throw plugin::Unsupported("no kernel for " + std::string(call.op()));
        }
        return found->second;
    }
};

}  // namespace assay::backends
