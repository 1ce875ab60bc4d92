#include "assay/tools/qualify/suites/execution/atomics.hpp"

#include <fmt/core.h>

#include <map>

namespace assay::driver::execution {
namespace {

constexpr size_t group_count = 32;
/// Half of them wait for each other.
constexpr size_t steps_of_an_atomic = 4;

struct Operation {
    /// Empty if GLSL lacks it.
    std::string glsl;
    /// Those after the place.
    std::string operands;
    /// What it leaves in a cell that held `old`.
    std::string leaves;
};

const std::map<std::string, Operation> operations{
    {"add", {"atomicAdd", ", operand", "UINT(old) + UINT(operand)"}},
    {"sub", {"", ", operand", "UINT(old) - UINT(operand)"}},
    {"inc", {"", "", "UINT(old) + 1u"}},
    {"dec", {"", "", "UINT(old) - 1u"}},
    {"xchg", {"atomicExchange", ", operand", "operand"}},
    {"cmpxchg", {"atomicCompSwap", ", guess, operand", "old == guess ? operand : old"}},
    {"min", {"atomicMin", ", operand", "min(old, operand)"}},
    {"max", {"atomicMax", ", operand", "max(old, operand)"}},
    {"and", {"atomicAnd", ", operand", "old & operand"}},
    {"or", {"atomicOr", ", operand", "old | operand"}},
    {"xor", {"atomicXor", ", operand", "old ^ operand"}},
};

// Each operation returns what the one before it left. So the changes that all items believe they made must
// add up to the cells' last contents, in any order: a lost update, or a wrong value left or returned, breaks
// the sum. Turns alternate between a cell that all share and the item's own, where cmpxchg can guess right.
// The exchange before each operation keeps min, max, and and or from settling on a value that they no longer
// change.
constexpr const char* turns_body = R"(
    uint value = src[id], changes = 0u;
    for (uint turn = 0u; turn < turns; ++turn) {{
        uint at = turn % 2u * {own};
        {scramble}
        {type} guess = {cast}(value), old = {exchange};
        changes += UINT(guess) - UINT(old);
        {scramble}
        {type} operand = {cast}(value);
        guess ^= {cast}(turn / 2u % 2u);
        uint left = 0u;{choices}
        changes += left - UINT(old) + 1u;
    }}
    tallies[id] = changes;)";

constexpr const char* audit_body = R"(
    uint sum = 0u;
    for (uint i = 0u; i < count; ++i) sum += tallies[i] - cells[i];
    dst[0] = sum;)";

Kernel turns_kernel(const Session& session, const Atomics& atomics) {
    const char* type = atomics.is_signed ? "int" : "uint";
    const auto call = [&](const std::string& prefix, const std::string& name, const std::string& operands) {
        return in_language(session, prefix + name + "(&", operations.at(name).glsl + "(") +
               (atomics.is_local ? "tile[at]" : "cells[at]") + operands + ")";
    };
    std::string choices;
    for (size_t index = 0; index < atomics.operations.size(); ++index) {
        const std::string& name = atomics.operations[index];
        choices += fmt::format(
            "\n        if (operation == {}u) {{ old = {}; left = UINT(({})); }}", index,
            call(atomics.extension.empty() ? "atomic_" : "atom_", name, operations.at(name).operands),
            operations.at(name).leaves);
    }
    Kernel kernel{.buffers = {{type, "cells"}, {"uint", "tallies"}, {"uint", "src"}},
                  .numbers = {"operation", "turns"},
                  .body = fmt::format(turns_body, fmt::arg("own", atomics.is_local ? "item" : "id"),
                                      fmt::arg("scramble", scramble_statement), fmt::arg("type", type),
                                      fmt::arg("cast", atomics.is_signed ? "INT" : "UINT"),
                                      fmt::arg("exchange", call("atomic_", "xchg", ", guess")),
                                      fmt::arg("choices", choices)),
                  .extension = atomics.extension};
    if (atomics.is_local) {
        kernel.locals = {{type, fmt::format("tile[{}]", volume(usual_group))}};
        kernel.body = "\n    tile[item] = cells[id];\n    SYNC_LOCAL;" + kernel.body +
                      "\n    SYNC_LOCAL;\n    cells[id] = tile[item];";
    }
    return kernel;
}

std::vector<std::string> operations_of(Language language) {
    std::vector<std::string> names;
    for (const auto& [name, operation] : operations) {
        if (language == Language::opencl_c || !operation.glsl.empty()) {
            names.push_back(name);
        }
    }
    return names;
}

void check_core_atomic(Session& session) {
    const Row& row = session.row();
    // OpenCL 1.2's embedded profile leaves them optional, and the Khronos suite goes by the extensions.
    for (const char* set : {"base", "extended"}) {
        const std::string extension = fmt::format("cl_khr_{}_int32_{}_atomics", row["memory"].text(), set);
        if (session.property("CL_DEVICE_PROFILE") == "EMBEDDED_PROFILE" &&
            !session.has_extension(extension)) {
            session.skip("the device has the embedded profile and does not list " + extension);
        }
    }
    check_atomic(session,
                 {operations_of(session.language()), row["memory"].text() == "local", row["signed"].flag()},
                 row["operation"].text());
}

void define(Suite& suite) {
    for (const Language language : both_languages) {
        add(suite, "Execution/Atomic", language, Level::quick,
            combine(make("memory", {"global", "local"}), make("signed", {false, true}),
                    make("operation", operations_of(language))),
            check_core_atomic);
    }
}

const bool registered = register_data_suite("Driver", define);

}  // namespace

void check_atomic(Session& session, const Atomics& atomics, const std::string& operation) {
    constexpr size_t turns = 32;
    const size_t count = volume(usual_group) * group_count;
    const auto index =
        static_cast<size_t>(std::find(atomics.operations.begin(), atomics.operations.end(), operation) -
                            atomics.operations.begin());
    Probe probe{
        .rule = in_language(session, atomics.extension.empty() ? "OpenCL 1.2, 6.12.11" : atomics.extension,
                            "GLSL ES 3.20, 8.11") +
                ": an atomic function reads a value, stores its result and returns the value that it read, "
                "with no other write in between"};
    Script& script = probe.script;
    const Words seeds = random_words(session, count);
    const Script::Argument dst = script.output(sizeof(uint32_t));
    const Script::Argument cells = script.input(Words(count));
    const Script::Argument tallies = script.input(Words(count));
    script.launches = {
        launch(session, turns_kernel(session, atomics),
               {cells, tallies, script.input(seeds), number(index), number(turns)}, usual_group,
               {group_count, 1, 1}, 2 * turns * steps_of_an_atomic),
        launch(session, {{{"uint", "dst"}, {"uint", "cells"}, {"uint", "tallies"}}, {"count"}, audit_body},
               {dst, cells, tallies, number(count)}, {1, 1, 1}, {1, 1, 1}, count)};
    probe.wanted = {Wanted::exactly(dst, Words{static_cast<uint32_t>(count * turns)})};
    probe.input_of = [&](size_t) {
        return fmt::format(
            "the number of calls of {}, plus the changes that the cells do not show, from 0x{:08x} on",
            operation, seeds[0]);
    };
    session.check(probe, "atomic broken");
}

}  // namespace assay::driver::execution
