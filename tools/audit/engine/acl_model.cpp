#include "assay/tools/audit/engine/acl_model.hpp"

#include "assay/framework/check/judge.hpp"
#include "assay/framework/check/memory.hpp"
#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/suite/execute.hpp"
#include "assay/framework/suite/memory_layout.hpp"

namespace assay::audit {
namespace {

/// Where a relative tolerance applies, ACL accepts any difference up to one of these.
constexpr double floor_for_halves_and_zeros = 0.01;
constexpr double floor_otherwise = 1e-5;

std::map<std::string, AclMethod>& methods() {
    static std::map<std::string, AclMethod> all;
    return all;
}

bool agrees(Tensor actual, const Tensor& expected, Tolerance tolerance) {
    if (tolerance.relative > 0) {
        tolerance =
            tolerance | Tolerance::abs(actual.type() == f16 ? floor_for_halves_and_zeros : floor_otherwise);
        for (int64_t index = 0; index < actual.count(); ++index) {
            if (expected.stored(index) == 0 && std::abs(actual.stored(index)) <= floor_for_halves_and_zeros) {
                actual.set_stored(index, 0);
            }
        }
    }
    return !judge(actual, Criterion(expected, tolerance)).finding;
}

/// One case with ACL's data, in allocations that hold zeros elsewhere.
class AclCase {
public:
    AclCase(const Sketch& sketch, const AclMethod& method, Bench& bench)
        : method_(method),
          bench_(bench),
          test_(with_data(*sketch.test, method)),
          prepared_(Case(test_, sketch.row), bench.seed),
          call_(prepared_.call()) {
        lay_out(call_, parse_memory_layout(prepared_.which().row()["memory"].text()), model_device_info());
        if (test_.kind != Test::Kind::run) {
            return;
        }
        const std::vector<Tensor> inputs =
            test_.fills(call_, bench.profile)[0].draw(call_, prepared_.random(), 0);
        expected_ = solve(call_, inputs).outputs;
        memory_ = {call_.buffer_sizes.begin(), call_.buffer_sizes.end()};
        for (size_t index = 0; index < inputs.size(); ++index) {
            scatter(inputs[index], call_.operands[index], memory_[call_.operands[index].placement.buffer]);
        }
    }

    bool catches(const Variant& fault) {
        const std::unique_ptr<Device> device = open_model_device(fault, false, bench_);
        if (test_.kind != Test::Kind::run) {
            CaseResult result;
            execute(prepared_, *device, bench_.profile, {}, result);
            return is_failure(result.status);
        }
        if (!device->configure(call_).ok()) {
            return false;
        }
        const RunOutcome outcome = device->run(memory_, GuardedEnd::back);
        auto expected = expected_.begin();
        return !std::ranges::all_of(call_.outputs(), [&](const Operand& output) {
            return agrees(gather(output, *outcome.changed[output.placement.buffer]), *expected++,
                          method_.tolerance(output));
        });
    }

private:
    static Test with_data(Test test, const AclMethod& method) {
        test.fills = [&method](const Call& call, const Profile&) {
            Fill fill{"acl"};
            for (const Operand& input : call.inputs()) {
                fill.by_role[input.role] = method.data(call, input);
            }
            return std::vector{fill};
        };
        return test;
    }

    const AclMethod& method_;
    Bench& bench_;
    Test test_;
    PreparedCase prepared_;
    Call call_;
    std::vector<Tensor> expected_;
    std::vector<Bytes> memory_;
};

}  // namespace

bool register_acl_method(const std::string& op, AclMethod method) {
    methods()[op] = std::move(method);
    return true;
}

std::vector<bool> caught_by_acl_model(const Subject& subject, const std::vector<Variant>& faults,
                                      Bench& bench) {
    const auto method = methods().find(subject.op);
    if (method == methods().end()) {
        return {};
    }
    std::vector<bool> caught(faults.size());
    for (const Sketch& sketch : subject.cases) {
        throw_if_interrupted();
        std::optional<AclCase> made;
        for (size_t index = 0; index < faults.size(); ++index) {
            const Variant& fault = faults[index];
            // ACL has no guard pages.
            if (!caught[index] && fault.kind() == sketch.test->kind && !fault.stray_read) {
                caught[index] = (made ? *made : made.emplace(sketch, method->second, bench)).catches(fault);
            }
        }
    }
    return caught;
}

}  // namespace assay::audit
