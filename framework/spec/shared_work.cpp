#include "assay/framework/spec/shared_work.hpp"

#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/numeric/random.hpp"

namespace assay {

SharedWork::Result SharedWork::result_for(std::span<const Tensor> inputs,
                                          const std::function<Result()>& compute) {
    if (most_kept_ == 0) {
        return compute();
    }
    uint64_t hash = 0;
    for (const Tensor& input : inputs) {
        throw_if_interrupted();
        hash = stable_hash(input.bytes(), hash);
    }
    if (const auto found = kept_.find(hash); found != kept_.end()) {
        return found->second;
    }
    Result result = compute();
    if (kept_.size() < most_kept_) {
        kept_.emplace(hash, result);
    }
    return result;
}

}  // namespace assay
