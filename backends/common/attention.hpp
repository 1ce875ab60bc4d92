#pragma once

#include "assay/backends/common/rules.hpp"

namespace assay::backends {

/// output = softmax(scale x query x key^T + mask) x value
struct Attention {
    static constexpr const char* name = "Attention";

    Tensor query;
    Tensor key;
    Tensor value;
    std::optional<Tensor> mask;
    Tensor output;
    float scale = 0;
    /// Query i sees the first i + `first_visible` keys, as far as there are any.
    int64_t first_visible = 0;

    int64_t keys() const { return key.size(2); }
    /// The query heads that share one head of key and value.
    int64_t group() const { return query.size(1) / key.size(1); }
    Dims shape_of_scores() const { return {query.size(0), query.size(1), query.size(2), keys()}; }

    static Attention read(const Call& call);
};

}  // namespace assay::backends
