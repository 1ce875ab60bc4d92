// A worker with a device of its own, which refuses every call and gives this program's argument as the
// reason.
#include "assay/framework/device/worker/serve.hpp"

namespace {

using namespace assay;

class Refuser : public Device {
public:
    explicit Refuser(std::string reason) : refusal_{ASSAY_INVALID, std::move(reason)} {}

    const DeviceInfo& info() const override { return info_; }
    Answer validate(const Call& /*call*/) override { return refusal_; }
    Answer infer(Call& /*call*/) override { return refusal_; }
    Answer configure(const Call& /*call*/) override { throw std::runtime_error("thrown by the device"); }
    RunOutcome run(const std::vector<Bytes>& /*buffers*/, GuardedEnd /*guarded*/) override {
        return {refusal_};
    }
    void release() override {}

private:
    DeviceInfo info_{.backend = "own"};
    Answer refusal_;
};

}  // namespace

int main(int count, char** arguments) {
    return serve([&](const DeviceChoice&) { return std::make_unique<Refuser>(arguments[count - 1]); });
}
