#include "assay/framework/run/shard.hpp"

#include <algorithm>
#include <numeric>
#include <queue>

#include "assay/framework/run/cost_estimator.hpp"
#include "assay/framework/suite/call_of.hpp"

namespace assay {
namespace {

constexpr uint64_t per_graph = 50'000'000;
constexpr uint64_t per_case = 300'000;
constexpr uint64_t per_run = 500'000;
constexpr uint64_t per_element = 40;
constexpr uint64_t per_multiply_add = 2;

}  // namespace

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

uint64_t estimated_cost(const Case& which) {
    return CostEstimator().cost_of(which);
}

uint64_t CostEstimator::cost_of(const Case& which) {
    if (which.test().kind != Test::Kind::run) {
        return which.test().kind == Test::Kind::graph ? per_graph : per_case;
    }
    static const Profile profile = Profile::parse("ieee");
    const Call call = check_call(which);
    uint64_t run = per_run;
    for (const Operand& operand : call.operands) {
        run += per_element * static_cast<uint64_t>(operand.count());
    }
    if (const auto& multiply_adds = which.specification().multiply_adds) {
        run += per_multiply_add * static_cast<uint64_t>(multiply_adds(call));
    }
    size_t& fills = fills_by_type_[which.row()["type"].text()];
    if (fills == 0) {
        fills = fills_of(which, call, profile).size();
    }
    // The first fill runs twice.
    return per_case + run * (fills + 1);
}

}  // namespace assay
