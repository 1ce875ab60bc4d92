#include "assay/framework/suite/prepared_case.hpp"

#include "assay/framework/check/timed_runs.hpp"
#include "assay/framework/suite/call_of.hpp"

namespace assay {
namespace {

int64_t elements_of(std::span<const Operand> operands) {
    int64_t count = 0;
    for (const Operand& operand : operands) {
        count += operand.count();
    }
    return count;
}

}  // namespace

PreparedCase::PreparedCase(Case which, uint64_t seed)
    : case_(std::move(which)),
      call_(case_.test().has_operator() ? call_of(case_, seed) : Call()),
      random_(case_.random(seed)),
      work_(most_elements_shared / std::max<int64_t>(1, elements_of(call_.outputs()))),
      is_small_(elements_of(call_.operands) <= most_elements_kept) {}

std::shared_ptr<const Trial> PreparedCase::trial(const Fill& fill, uint64_t draw, const Profile& profile) {
    const std::string key = profile.text + "\n" + fill.name + "\n" + std::to_string(draw);
    if (const auto found = kept_.find(key); found != kept_.end()) {
        return found->second;
    }
    auto made = std::make_shared<Trial>(Trial{fill.draw(call_, random_, draw)});
    std::vector<Expected> expected =
        case_.specification().evaluate(Evaluation(call_, made->inputs, profile, &work_));
    for (const Operand& output : call_.outputs()) {
        Criterion derived(output, std::move(expected.at(made->outputs.size())), profile,
                          is_quantized(call_.operands.front().type));
        const std::optional<Tolerance>& stated = case_.test().tolerance;
        made->outputs.push_back(stated ? Criterion(derived.nearest(), *stated) : std::move(derived));
    }
    if (is_small_ && draw < first_timed_draw) {
        kept_.emplace(key, made);
    }
    return made;
}

}  // namespace assay
