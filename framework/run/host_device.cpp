#include "assay/framework/run/host_device.hpp"

#include "assay/framework/core/text.hpp"
#include "assay/framework/device/worker/backend_call.hpp"
#include "assay/framework/suite/execute.hpp"
#include "assay/framework/suite/expect.hpp"
#include "assay/framework/suite/failed_checks.hpp"
#include "assay/framework/suite/registry.hpp"

namespace assay {
namespace {

/// Stands between two failures in one reason.
constexpr char record_separator = '\x1e';

class HostDevice : public Device {
public:
    const DeviceInfo& info() const override { return info_; }

    Answer validate(const Call& call) override {
        const TestPtr test = test_for_name(call.op);
        const Case which(*test, test->rows[0]);
        const Random random = which.random(std::stoull(call.word("seed")));
        std::fenv_t mode{};
        std::fegetenv(&mode);
        const BackendCall inside(mode);
        const std::vector<std::string> failures = failures_of([&] { test->body(which.row(), random); });
        return {failures.empty() ? ASSAY_OK : ASSAY_INVALID, join(failures, {&record_separator, 1})};
    }

    Answer infer(Call& /*call*/) override { return no_operators_; }
    Answer configure(const Call& /*call*/) override { return no_operators_; }
    RunOutcome run(const std::vector<Bytes>& /*buffers*/, GuardedEnd /*guarded*/) override {
        return {no_operators_};
    }
    void release() override {}

private:
    DeviceInfo info_{.backend = std::string(host_backend), .name = "this program"};
    Answer no_operators_{ASSAY_UNSUPPORTED, "it runs only data cases"};
};

}  // namespace

std::unique_ptr<Device> open_host_device() {
    return std::make_unique<HostDevice>();
}

void check_data(const Execution& execution) {
    const Call request{.op = execution.prepared.which().name(),
                       .attributes = {{"seed", std::to_string(execution.options.seed)}}};
    const Answer answer = execution.device.validate(request);
    if (answer.status != ASSAY_INVALID) {
        execution.went_well(answer, "the case");
        return;
    }
    for (const std::string& failure : split(answer.reason, record_separator)) {
        execution.fail({"failed check", failure});
    }
}

}  // namespace assay
