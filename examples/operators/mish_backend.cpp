// The implementation that the example tests: output = input x tanh(log(1 + exp(beta x input))).
#include <assay/plugin.hpp>

#include <cmath>

namespace {

using namespace assay::plugin;

class Mish : public Operation {
public:
    explicit Mish(const Call& call)
        : input_(call.tensor("input")), output_(call.tensor("output")), beta_(call.real("beta")) {
        require(input_.type() == ASSAY_F32 && output_.type() == ASSAY_F32, "Mish is F32");
        output_.expect_shape(input_.shape());
    }

    void run() override {
        for (int64_t i = 0; i < input_.count(); ++i) {
            const float x = input_.data<float>()[i];
            output_.data<float>()[i] = x * std::tanh(std::log1p(std::exp(beta_ * x)));
        }
    }

private:
    Tensor input_;
    Tensor output_;
    float beta_;
};

struct Device {
    Device(const assay_options& /*options*/, assay_device_info& info) {
        assay_set_text(&info.name, "plain C++");
    }

    static std::unique_ptr<Operation> configure(const Call& call) {
        if (call.op() != "Mish") {
            throw Unsupported("only Mish");
        }
        return std::make_unique<Mish>(call);
    }
};

}  // namespace

const assay_backend* assay_plugin() {
    return backend_of<Device>("mine");
}
