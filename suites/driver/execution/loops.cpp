// Loops must run as often as they are told to. A matrix product's does so for every product of a sum.
#include <fmt/core.h>

#include "assay/suites/driver/execution/kernel.hpp"

namespace assay::driver::execution {
namespace {

// The count depends on the value, so that no compiler can replace the loops by a product.
constexpr const char* body = R"(
    uint count = 0u, value = 1u;
    for (uint i = 0u; i < outer; ++i)
        for (uint j = 0u; j < inner; ++j) {{
            {}
            count += value == 0u ? 2u : 1u;
        }}
    dst[0] = count;
    dst[1] = value;)";

/// GLSL ES names no length. The operators' kernels need no more than this.
constexpr uint32_t very_long = 1 << 15;

Words count_and_value(size_t iterations) {
    Words state{0, 1};
    for (; iterations > 0; --iterations) {
        state[1] = scrambled(state[1], 1);
        state[0] += state[1] == 0 ? 2 : 1;
    }
    return state;
}

void check_loops(Session& session) {
    const auto outer = static_cast<size_t>(session.row()["outer"].integer());
    const auto inner = static_cast<size_t>(session.row()["inner"].integer());
    Probe probe{.rule = in_language(
                    session,
                    "OpenCL C 3.0, which like every version takes its loops from C99: a loop runs until its "
                    "condition is false",
                    "GLSL ES 3.20, 6.3: a loop runs until its condition is false. But the consequences of a "
                    "very long loop are left to the platform")};
    const Script::Argument dst = probe.script.output(8);
    probe.script.launches = {
        launch(session, {{{"uint", "dst"}}, {"outer", "inner"}, fmt::format(body, scramble_statement)},
               {dst, number(outer), number(inner)}, {1, 1, 1}, {1, 1, 1})};
    probe.wanted = {Wanted::exactly(dst, count_and_value(outer * inner))};
    probe.input_of = [&](size_t index) {
        return fmt::format("{} of 0x{:x} x 0x{:x} iterations", index == 0 ? "count" : "value", outer, inner);
    };
    const uint32_t count = elements_of<uint32_t>(session.run(probe.script, probe.rule)[dst.value])[0];
    const bool is_short = count < outer * inner;
    const std::string ending =
        fmt::format("the loops ended after {} of {} iterations, without an error", count, outer * inner);
    if (is_short && session.language() == Language::glsl && count >= very_long) {
        session.caution(probe, ending + "; GLSL ES leaves very long loops to the platform");
    }
    if (!session.check(probe, is_short ? "loop cut short" : "wrong values") && is_short) {
        session.result().errors.back().insert(0, ending + "\n");
    }
}

void define(Suite& suite) {
    for (const Language language : both_languages) {
        add(suite, "Execution/LongLoop", language, Level::quick,
            zip(make("outer", {1, 1, 1, 300}), make("inner", {1000, 65000, 100'000, 300})), check_loops);
    }
    // GLSL promises nothing of a loop that is very long.
    add(suite, "Execution/VeryLongLoop", Language::opencl_c, Level::standard,
        rows({"outer=1:inner=10000000"}), check_loops);
}

const bool registered = register_data_suite("Driver", define);

}  // namespace
}  // namespace assay::driver::execution
