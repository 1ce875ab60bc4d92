#include "assay/tests/worker/support.hpp"

#include <cstring>

namespace assay {

BackendSpec test_backend(const std::string& plugin, const std::string& device) {
    return {.name = plugin,
            .plugin = ASSAY_BUILD_DIR "/tests/plugins/" + plugin + ".so",
            .worker = ASSAY_BUILD_DIR "/assay-worker",
            .device = device};
}

BackendSpec behind_script(const std::string& script, const std::string& faults) {
    BackendSpec spec = test_backend("faulty", faults);
    spec.launcher = "sh -c '" + script + "' sh";
    return spec;
}

std::unique_ptr<Device> open(const BackendSpec& spec) {
    return make_backend(spec).open();
}

std::string why_unavailable(const BackendSpec& spec) {
    try {
        open(spec);
        return "opened";
    } catch (const DeviceUnavailable& error) {
        return error.what();
    }
}

Call dense_call(int64_t n, int64_t k) {
    Call call{.op = "FullyConnectedLayer",
              .attributes = {{"activation", "relu", {}, false},
                             {"a", "1", {1}, true},
                             {"b", "1", {1}, true},
                             {"transpose_weights", "false", {0}, false},
                             {"weights_reshaped", "false", {0}, true}}};
    const auto add = [&](const std::string& role, const Shape& shape) {
        Operand& operand = call.operands.emplace_back();
        operand.role = role;
        operand.shape = shape;
        operand.is_output = role == "output";
        operand.placement = {call.buffer_sizes.size(), 0, dense_strides(shape)};
        call.buffer_sizes.push_back(operand.extent());
    };
    add("input", {1, k});
    add("weights", {k, n});
    add("output", {1, n});
    return call;
}

Bytes floats(size_t count, float value) {
    const std::vector<float> values(count, value);
    Bytes bytes(count * sizeof value);
    std::memcpy(bytes.data(), values.data(), bytes.size());
    return bytes;
}

std::vector<Bytes> buffers_for(const Call& call) {
    const std::vector<size_t>& sizes = call.buffer_sizes;
    return {floats(sizes[0] / 4, 2), floats(sizes[1] / 4, 3), floats(sizes[2] / 4, 0)};
}

RunOutcome run_case(Device& device, const Call& call, GuardedEnd guarded) {
    const Answer answer = device.configure(call);
    EXPECT_TRUE(answer.ok()) << answer.reason;
    RunOutcome outcome = device.run(buffers_for(call), guarded);
    device.release();
    return outcome;
}

bool works(Device& device, int64_t n, int64_t k) {
    const RunOutcome outcome = run_case(device, dense_call(n, k));
    const std::vector<std::optional<Bytes>> expected{{}, {}, floats(n, static_cast<float>(6 * k))};
    return outcome.answer.ok() && outcome.changed == expected;
}

DeviceLost loss_of(Device& device, GuardedEnd guarded) {
    try {
        run_case(device, dense_call(3), guarded);
        return {"not lost", false};
    } catch (const DeviceLost& loss) {
        return loss;
    }
}

}  // namespace assay
