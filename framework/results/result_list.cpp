#include "assay/framework/results/result_list.hpp"

#include <utility>

namespace assay {

void make_room(std::vector<CaseResult>& results, size_t expected) {
    constexpr size_t most_reserved = 2'000'000;
    results.reserve(std::min(expected, most_reserved));
}

void sort_by_id(std::vector<CaseResult>& results) {
    struct Source {
        uint64_t id;
        size_t index;
    };
    std::vector<Source> sources;
    sources.reserve(results.size());
    for (const CaseResult& result : results) {
        sources.push_back({result.id, sources.size()});
    }
    std::ranges::stable_sort(sources, {}, &Source::id);
    for (size_t start = 0; start < results.size(); ++start) {
        if (sources[start].index == start) {
            continue;
        }
        CaseResult displaced = std::move(results[start]);
        size_t place = start;
        for (; sources[place].index != start; place = std::exchange(sources[place].index, place)) {
            results[place] = std::move(results[sources[place].index]);
        }
        results[place] = std::move(displaced);
        sources[place].index = place;
    }
}

}  // namespace assay
