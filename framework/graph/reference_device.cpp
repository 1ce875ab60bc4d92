#include "assay/framework/graph/reference_device.hpp"

#include "assay/framework/check/criterion.hpp"
#include "assay/framework/check/known_words.hpp"
#include "assay/framework/check/memory.hpp"
#include "assay/framework/spec/specification.hpp"

namespace assay::graph {
namespace {

constexpr const char* backend_name = "Reference";

class ReferenceDevice : public Device {
public:
    const DeviceInfo& info() const override { return info_; }

    Answer validate(const Call& call) override {
        const std::optional<std::string> refusal = specification_of(call.op).refusal(call);
        return {refusal ? ASSAY_INVALID : ASSAY_OK, refusal.value_or("")};
    }

    Answer infer(Call& /*call*/) override { return {ASSAY_UNSUPPORTED, "it infers no descriptors"}; }

    Answer configure(const Call& call) override {
        call_ = call;
        return validate(call);
    }

    RunOutcome run(const std::vector<Bytes>& buffers, GuardedEnd /*guarded*/) override {
        std::vector<Tensor> inputs;
        for (const Operand& input : call_.inputs()) {
            inputs.push_back(gather(input, buffers.at(input.placement.buffer)));
        }
        const std::vector<Tensor> outputs = reference_outputs(call_, inputs);
        RunOutcome outcome{.changed = std::vector<std::optional<Bytes>>(buffers.size())};
        for (size_t i = 0; i < outputs.size(); ++i) {
            const Operand& output = call_.outputs()[i];
            std::optional<Bytes>& buffer = outcome.changed.at(output.placement.buffer);
            scatter(outputs[i], output, buffer ? *buffer : buffer.emplace(buffers[output.placement.buffer]));
        }
        return outcome;
    }

    void release() override {}

private:
    DeviceInfo info_{
        .backend = backend_name, .name = "this program", .takes_strides = true, .knows = every_word()};
    Call call_;
};

}  // namespace

std::vector<Tensor> reference_outputs(const Call& call, std::span<const Tensor> inputs) {
    static const Profile profile = Profile::parse("ieee");
    std::vector<Expected> expected = specification_of(call.op).evaluate(Evaluation(call, inputs, profile));
    std::vector<Tensor> outputs;
    for (const Operand& output : call.outputs()) {
        outputs.push_back(
            Criterion(output, std::move(expected.at(outputs.size())), profile, false).nearest());
    }
    return outputs;
}

Backend reference_backend() {
    return {backend_name, [] { return std::make_unique<ReferenceDevice>(); }};
}

}  // namespace assay::graph
