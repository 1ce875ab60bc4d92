#include "assay/framework/suite/data_tests.hpp"

#include "assay/framework/device/worker/backend_call.hpp"
#include "assay/framework/suite/execution.hpp"
#include "assay/framework/suite/failed_checks.hpp"
#include "assay/framework/suite/registry.hpp"

namespace assay {
namespace {

class HostDevice : public Device {
public:
    const DeviceInfo& info() const override { return info_; }

    std::vector<std::string> run_data_case(const std::string& name, uint64_t seed) override {
        const TestPtr test = test_for_name(name);
        const Case which(*test, test->rows[0]);
        const Random random = which.random(seed);
        std::fenv_t mode{};
        std::fegetenv(&mode);
        const BackendCall inside(mode);
        return failures_of([&] { test->body(which.row(), random); });
    }

    Answer validate(const Call& /*call*/) override { return no_operators_; }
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

void check_data_case(const Execution& execution) {
    const Examination& host = execution.examination;
    for (std::string& failure : host.device.run_data_case(execution.which.name(), execution.options.seed)) {
        host.result.fail({"failed check", std::move(failure)});
    }
}

}  // namespace

Test& Suite::check(const std::string& name, Mode mode, const Dataset& rows, DataBody body) {
    Test& test = add(name, mode, rows, check_data_case);
    test.body = std::move(body);
    test.only_backend = host_backend;
    return test;
}

std::unique_ptr<Device> open_host_device() {
    return std::make_unique<HostDevice>();
}

}  // namespace assay
