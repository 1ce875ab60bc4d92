#pragma once

#include "assay/framework/judge/criterion.hpp"
#include "assay/framework/suite/case.hpp"

namespace assay {

/// One set of inputs, and what the outputs must then hold.
struct Trial {
    std::vector<Tensor> inputs;
    std::vector<Criterion> outputs;
};

/// A case under one seed: all that its backends can share. Used by one thread.
class PreparedCase {
public:
    /// Throws InputError if the row makes no call.
    PreparedCase(Case which, uint64_t seed);

    const Case& which() const { return case_; }
    const Call& call() const { return call_; }
    const Random& random() const { return random_; }

    /// Draws the inputs and runs the reference, unless a backend of the same profile has had this trial.
    std::shared_ptr<const Trial> trial(const Fill& fill, uint64_t draw, const Profile& profile);

private:
    Case case_;
    Call call_;
    Random random_;
    SharedWork work_;
    std::map<std::string, std::shared_ptr<const Trial>> kept_;
    bool is_small_;
};

}  // namespace assay
