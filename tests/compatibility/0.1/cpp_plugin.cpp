// A backend on the C++ wrapper of release 0.1, for the operator Affine of suite.cpp. With the variable
// OWN_MEMORY set, it works on copies of the buffers.
#include <assay/plugin.hpp>

#include <cmath>
#include <cstdlib>
#include <cstring>

namespace {

using namespace assay::plugin;

struct Plan {
    explicit Plan(const Call& call)
        : input(call.tensor("input")),
          bias(call.optional_tensor("bias")),
          output(call.tensor("output")),
          scale(call.flag("negate") ? -call.real("scale") : call.real("scale")),
          shift(static_cast<float>(call.integer("shift"))),
          limits(call.integers("limits")),
          takes_root(call.word("then") == "root") {
        require(input.rank() > 0 && limits.size() == 2, "there is no row, or no two limits");
        require(output.is_output() && output.is_float() && output.element_size() == 4,
                "the output is not F32");
        if (input.type() != ASSAY_F32 && input.type() != ASSAY_QASYMM8) {
            throw Invalid(input.role() + " has the wrong type");
        }
        require(!bias || (bias->type() == ASSAY_F32 && bias->shape() == Dims{input.size(-1)}),
                "a wrong bias");
        output.expect_shape(input.shape());
        for (const Tensor& tensor : call.tensors()) {
            require(tensor.is_dense() && tensor.merged_stride(0, tensor.rank()) == 1 &&
                        tensor.stride(-1) == tensor.strides().back() &&
                        !(tensor.is_output() && tensor.is_constant()),
                    "assay broke its word");
        }
    }

    template <class Address>
    void compute(const Address& address_of) const {
        for (int64_t i = 0; i < input.count(0, input.rank()); ++i) {
            float y = load(input, address_of(input), i) * scale + shift;
            y += bias ? load(*bias, address_of(*bias), i % bias->count()) : 0;
            y = std::clamp(y, static_cast<float>(limits[0]), static_cast<float>(limits[1]));
            static_cast<float*>(address_of(output))[i] = takes_root ? std::sqrt(std::abs(y)) / 3 : y;
        }
    }

    static float load(const Tensor& tensor, const void* data, int64_t i) {
        if (!tensor.is_quantized()) {
            return static_cast<const float*>(data)[i];
        }
        require(tensor.scales().size() == 1 && tensor.channel_axis() == 0, "one scale only");
        return tensor.scale() *
               static_cast<float>(static_cast<const uint8_t*>(data)[i] - tensor.zero_point());
    }

    Tensor input;
    std::optional<Tensor> bias;
    Tensor output;
    float scale;
    float shift;
    Dims limits;
    bool takes_root;
};

class OnHost : public Operation {
public:
    explicit OnHost(const Call& call) : plan_(call) {}

    void run() override {
        plan_.compute([](const Tensor& tensor) { return tensor.data<void>(); });
    }

private:
    Plan plan_;
};

class OnDevice : public DeviceOperation {
public:
    explicit OnDevice(const Call& call) : plan_(call) {
        for (const size_t size : call.buffer_sizes()) {
            buffers_.emplace_back(size);
        }
    }

    void upload(size_t buffer, const void* bytes) override {
        std::memcpy(buffers_[buffer].data(), bytes, buffers_[buffer].size());
    }
    void download(size_t buffer, void* bytes) override {
        std::memcpy(bytes, buffers_[buffer].data(), buffers_[buffer].size());
    }
    void run() override {
        plan_.compute(
            [&](const Tensor& tensor) -> void* { return &buffers_[tensor.buffer()][tensor.offset()]; });
    }
    double device_seconds() override { return 0.25; }
    std::vector<KernelLaunch> kernels() const override {
        return {{.name = "affine",
                 .source = "y = a x + b",
                 .options = "",
                 .global_size = {4, 1, 1},
                 .local_size = {2, 1, 1}}};
    }

private:
    Plan plan_;
    std::vector<std::vector<char>> buffers_;
};

template <class Configured>
struct Device {
    Device(const assay_options& /*options*/, assay_device_info& info) {
        assay_set_text(&info.name, names().front().c_str());
    }

    static std::vector<std::string> names() { return {std::is_same_v<Configured, OnHost> ? "host" : "own"}; }
    static void validate(const Call& call) { configure(call); }
    static void infer(const Call& call) { configure(call); }
    static std::unique_ptr<Configured> configure(const Call& call) {
        if (call.op() != "Affine") {
            throw Unsupported("Affine only");
        }
        return std::make_unique<Configured>(call);
    }
};

}  // namespace

const assay_backend* assay_plugin() {
    return std::getenv("OWN_MEMORY") != nullptr ? backend_of<Device<OnDevice>>("wrapped")
                                                : backend_of<Device<OnHost>>("wrapped");
}
