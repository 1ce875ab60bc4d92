#include "assay/tools/audit/engine/model_device.hpp"

#include <utility>

#include "assay/framework/check/known_words.hpp"
#include "assay/framework/device/worker/backends.hpp"

namespace assay::audit {
namespace {

class ModelDevice final : public Device {
public:
    ModelDevice(const Variant& variant, bool is_legal, ModelContext& context)
        : variant_(variant), is_legal_(is_legal), context_(context) {
        info_.profile = context.profile.text;
    }

    const DeviceInfo& info() const override { return info_; }
    void begin_case(std::chrono::duration<double> time_limit) override { time_limit_ = time_limit; }
    std::string take_output() override { return std::exchange(machine_.text, {}); }

    Answer validate(const Call& call) override {
        return answer(call, variant_.leniency == Variant::Leniency::validate_and_configure);
    }

    Answer infer(Call& call) override {
        const std::vector<Shape> shapes = specification_of(call.op).output_shapes(call);
        for (size_t index = 0; index < shapes.size(); ++index) {
            Operand& output = call.operands[call.inputs().size() + index];
            output.has_shape = true;
            output.shape = shapes[index];
            output.placement.strides = dense_strides(output.shape);
        }
        Answer given = answer(call, false);
        if (given.ok() && variant_.infer) {
            variant_.infer(call);
        }
        return given;
    }

    Answer configure(const Call& call) override {
        Answer given = answer(call, variant_.leniency != Variant::Leniency::none);
        if (!given.ok()) {
            return given;
        }
        call_ = call;
        runs_ = 0;
        if (is_legal_) {
            machine_ = Machine::draw(context_.profile, call,
                                     Random(context_.seed).fork(variant_.name).fork(fingerprint(call)));
        }
        return variant_.stray_read ? start_reader().configure(call) : given;
    }

    RunOutcome run(const std::vector<Bytes>& buffers, GuardedEnd guarded) override {
        if (reader_) {
            if (RunOutcome outcome = reader_->run(buffers, guarded); !outcome.answer.ok()) {
                return outcome;
            }
        }
        std::shared_ptr<Problem> problem = context_.memo.problem(call_, buffers);
        if (runs_ == 0) {
            first_ = problem;
        }
        Run run(call_, context_.profile, machine_, std::move(problem), *first_, runs_++);
        if (variant_.run) {
            variant_.run(run);
        }
        return run.finish();
    }

    void release() override { first_.reset(); }

private:
    Answer answer(const Call& call, bool is_lenient) const {
        if (const std::optional<std::string> refusal = specification_of(call.op).refusal(call)) {
            return is_lenient ? Answer{} : Answer{ASSAY_INVALID, *refusal};
        }
        return variant_.reaches({call, context_.profile, context_.moves_data})
                   ? Answer{}
                   : Answer{ASSAY_UNSUPPORTED, "not reached"};
    }

    /// The read is made by a plug-in in an ordinary worker, so it meets the guard pages that a user's would.
    Device& start_reader() {
        if (!reader_) {
            reader_ = make_backend({.name = variant_.name,
                                    .plugin = home_folder() + "/plugins/stray_read.so",

                                    .device = variant_.stray_read == GuardedEnd::front ? "front" : "back"})
                          .open();
        }
        reader_->begin_case(time_limit_);
        return *reader_;
    }

    const Variant& variant_;
    bool is_legal_;
    ModelContext& context_;
    DeviceInfo info_ = model_device_info();
    std::chrono::duration<double> time_limit_{};
    Call call_;
    Machine machine_;
    size_t runs_ = 0;
    std::shared_ptr<const Problem> first_;
    std::unique_ptr<Device> reader_;
};

}  // namespace

const DeviceInfo& model_device_info() {
    static const DeviceInfo info{
        .backend = "audit", .name = "model", .takes_strides = true, .knows = every_word()};
    return info;
}

std::unique_ptr<Device> open_model_device(const Variant& variant, bool is_legal, ModelContext& context) {
    return std::make_unique<ModelDevice>(variant, is_legal, context);
}

}  // namespace assay::audit
