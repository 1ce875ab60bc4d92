#pragma once

#include <map>

#include "assay/framework/check/criterion.hpp"
#include "assay/framework/spec/shared_work.hpp"
#include "assay/framework/suite/case.hpp"

namespace assay {

/// One set of inputs, and what the outputs must then hold.
struct Trial {
    std::vector<Tensor> inputs;
    std::vector<Criterion> outputs;
};

/// One set of inputs in the course of a case.
struct Step {
    Fill fill;
    uint64_t draw = 0;
    /// The operator is configured anew before it, as it always is before the first.
    bool configures = false;
};

/// A case under one seed: all that its backends can share. Used by one thread.
class PreparedCase {
public:
    /// A case of more elements keeps no trials, so that it needs memory for one at a time.
    static constexpr int64_t most_elements_kept = 300'000;

    /// Shared work is kept for this many output elements over all fills. A product's is 16 bytes for each.
    static constexpr int64_t most_elements_shared = 4'000'000;

    /// Throws InputError if the row makes no call.
    PreparedCase(Case which, uint64_t seed);

    const Case& which() const { return case_; }
    const Call& call() const { return call_; }
    const Random& random() const { return random_; }

    /// Draws the inputs and runs the reference, unless a backend of the same profile has had this trial.
    std::shared_ptr<const Trial> trial(const Fill& fill, uint64_t draw, const Profile& profile);

    /// If there are any, they replace those that the case's fills would give.
    std::vector<Step> steps;

private:
    Case case_;
    Call call_;
    Random random_;
    SharedWork work_;
    std::map<std::string, std::shared_ptr<const Trial>> kept_;
    bool is_small_;
};

}  // namespace assay
