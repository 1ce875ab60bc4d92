#include "assay/framework/operator/evaluation.hpp"

#include "assay/framework/tensor/random.hpp"

namespace assay {
namespace {

DataType precision_of(const Call& call, const Profile& profile) {
    for (const Operand& output : call.outputs()) {
        if (output.type != f16) {
            return f32;
        }
    }
    return profile.arithmetic(call.operands.at(0).type);
}

}  // namespace

Evaluation::Evaluation(const Call& evaluated, std::span<const Tensor> inputs, const Profile& allowed,
                       SharedWork* work)
    : call(evaluated),
      profile(allowed),
      arithmetic(allowed, precision_of(evaluated, allowed)),
      inputs_(inputs),
      work_(work) {}

const Tensor& Evaluation::operator[](std::string_view role) const {
    return inputs_[&call[role] - call.operands.data()];
}

const Tensor* Evaluation::find(std::string_view role) const {
    return call.has(role) ? &(*this)[role] : nullptr;
}

uint64_t Evaluation::hash_of_inputs() const {
    uint64_t hash = 0;
    for (const Tensor& input : inputs_) {
        hash = stable_hash(input.bytes(), hash);
    }
    return hash;
}

}  // namespace assay
