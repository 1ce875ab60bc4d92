#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>

#include "assay/framework/numeric/tensor.hpp"

namespace assay {

/// What `Evaluation::shared` has computed for one case, so that its other backends need not.
class SharedWork {
public:
    using Result = std::shared_ptr<const void>;

    /// Keeps the first results that it is asked for, up to this number.
    explicit SharedWork(size_t most_kept) : most_kept_(most_kept) {}

    Result result_for(std::span<const Tensor> inputs, const std::function<Result()>& compute);

private:
    size_t most_kept_;
    /// By a hash of the inputs.
    std::map<uint64_t, Result> kept_;
};

}  // namespace assay
