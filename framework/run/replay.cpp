#include "assay/framework/run/replay.hpp"

#include <algorithm>

#include "assay/framework/core/error.hpp"
#include "assay/framework/suite/call_of.hpp"
#include "assay/framework/suite/check_graph.hpp"
#include "assay/framework/suite/layer_case.hpp"

namespace assay {
namespace {

/// Throws InputError.
Test test_of_call(const Evidence& stored) {
    const Call& call = stored.call.value();
    try {
        Row columns{{"memory", stored.memory}};
        for (const Operand& output : call.outputs()) {
            columns.add(output.role + ".shape", output.shape);
        }
        Test test = graph::test_of({"Replay", call}, {}, columns);
        test.kind = stored.kind;
        test.tolerance = stored.tolerance;
        check_call(Case(test, test.rows[0]));
        return test;
    } catch (const std::logic_error& error) {
        // An operator or a tensor that does not exist is otherwise a programmer's mistake.
        throw InputError(error.what());
    }
}

Test listed_test(const std::string& name) {
    try {
        return *test_for_name(name);
    } catch (const InputError&) {
        throw InputError(
            "it holds no call that could be replayed, and its case is none of this program's: use its "
            "\"rerun\" command");
    }
}

std::vector<Step> steps_of(const Evidence& stored) {
    std::vector<Step> steps;
    for (const Evidence::Run& run : stored.runs) {
        Fill fill{.name = run.fill, .is_smooth = run.is_smooth};
        for (size_t i = 0; i < run.inputs.size(); ++i) {
            fill.by_role[stored.call.value().operands[i].role] = graph::copy_of(run.inputs[i]);
        }
        // Trials are kept by fill and draw, so each run needs a draw of its own.
        steps.push_back({std::move(fill), steps.size(), run.configures});
    }
    return steps;
}

void replay(const StoredFailure& failure, const Test& test, const Execution& outer) {
    const Evidence& stored = failure.evidence;
    RunOptions options = outer.options;
    options.seed = failure.seed;
    options.iterations = std::max(options.iterations, failure.iterations);
    outer.result.type = failure.type;
    if (outer.evidence != nullptr) {
        *outer.evidence = {stored.layer, stored.fast_math};
    }
    PreparedCase prepared(Case(test, test.rows[0]), failure.seed);
    prepared.steps = steps_of(stored);
    execute(prepared, outer.device, stored.fast_math ? graph::with_fast_math(outer.profile) : outer.profile,
            options, outer.result, outer.evidence);
}

}  // namespace

Test replay_of(StoredFailure failure) {
    const Test inner = failure.evidence.call ? test_of_call(failure.evidence) : listed_test(failure.name);
    const size_t slash = failure.name.find('/');
    Test test{std::make_shared<const Fixture>(Fixture{failure.name.substr(0, slash)}),
              failure.name.substr(slash + 1), Test::Kind::driver, Mode::both, table({Row()})};
    test.only_backend = inner.only_backend;
    test.drive = [failure = std::move(failure), inner](const Execution& outer) {
        replay(failure, inner, outer);
    };
    return test;
}

}  // namespace assay
