#include "assay/framework/suite/execute.hpp"

#include "assay/framework/suite/check_graph.hpp"
#include "assay/framework/suite/evidence.hpp"
#include "assay/framework/suite/memory_layout.hpp"

namespace assay {

void Execution::fail(const Finding& finding) const {
    if (result.errors.empty()) {
        result.failure_kind = finding.kind;
    }
    result.status = Status::failed;
    result.errors.push_back(finding.text);
}

bool Execution::went_well(const Answer& answer, std::string_view step) const {
    if (answer.status == ASSAY_UNSUPPORTED) {
        result.status = Status::skipped;
        result.skip_reason = answer.reason;
    } else if (answer.status == ASSAY_INVALID) {
        fail({"refused a valid call", std::string(step) + " refused a valid call: " + answer.reason});
    } else if (!answer.ok()) {
        fail({std::string(backend_error), std::string(step) + " failed: " + answer.reason});
    }
    return answer.ok();
}

void execute(PreparedCase& prepared, Device& device, const Profile& profile, const RunOptions& options,
             CaseResult& result, Evidence* evidence) {
    Execution execution{prepared, device, profile, options, result, prepared.call(), evidence};
    const Test& test = prepared.which().test();
    if (test.has_operator()) {
        const std::string& memory = prepared.which().row()["memory"].text();
        lay_out(execution.call, parse_memory_layout(memory), device.info());
        if (evidence != nullptr) {
            *evidence = {evidence->layer, evidence->fast_math, execution.call, test.kind,
                         memory,          test.tolerance};
        }
    }
    switch (test.kind) {
        case Test::Kind::run: check_runs(execution); break;
        case Test::Kind::infer: check_inference(execution); break;
        case Test::Kind::accept: check_acceptance(execution); break;
        case Test::Kind::refuse: check_refusal(execution); break;
        case Test::Kind::data: check_data(execution); break;
        case Test::Kind::graph: graph::check_graph(execution); break;
        case Test::Kind::driver: test.drive(execution); break;
    }
    device.release();
}

}  // namespace assay
