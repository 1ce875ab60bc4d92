// The two halves of judging a call: what its outputs must hold, and whether one does.
#pragma once

#include "assay/framework/check/judge.hpp"

namespace assay {

/// Runs the reference of a valid call on its inputs. A stated tolerance replaces the derived bound.
std::vector<Criterion> criteria_of(const Call& call, std::span<const Tensor> inputs, const Profile& profile,
                                   const std::optional<Tolerance>& stated = {}, SharedWork* work = nullptr);

/// Judges each element and, if the inputs were smooth random data, the statistics of the errors too. `before`
/// is what the output held before the run, if that is known.
Judgement judge_output(const Tensor& actual, const Criterion& criterion, bool is_smooth,
                       const Tensor* before = nullptr);

}  // namespace assay
