#include "assay/framework/run/shard.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

namespace assay {

std::vector<bool> share_of(const Shard& shard, const std::vector<uint64_t>& costs) {
    std::vector<uint32_t> order(costs.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return costs[a] > costs[b]; });

    using Load = std::pair<uint64_t, size_t>;
    std::priority_queue<Load, std::vector<Load>, std::greater<>> lightest;
    for (size_t index = 0; index < std::min(shard.count, costs.size()); ++index) {
        lightest.emplace(0, index);
    }
    std::vector<bool> is_own(costs.size());
    for (const uint32_t item : order) {
        const auto [load, index] = lightest.top();
        lightest.pop();
        lightest.emplace(load + costs[item], index);
        is_own[item] = index == shard.index;
    }
    return is_own;
}

}  // namespace assay
