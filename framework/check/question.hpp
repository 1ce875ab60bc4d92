// What a device can be asked about a call.
#pragma once

#include <array>
#include <string_view>

#include "assay/framework/spec/call.hpp"

namespace assay {

struct CallOnDevice;

/// There is one object for each, so they are compared by address.
struct Question {
    /// The word that a bundle stores.
    std::string_view name;
    /// The operator runs, and its outputs are judged.
    bool computes;
    /// Otherwise the call must break a rule of its operator.
    bool is_about_valid_call;
    void (*check)(const CallOnDevice&);
};

namespace questions {

/// Does it compute the right outputs, and touch nothing else?
extern const Question run;
/// Does it infer the outputs' descriptors?
extern const Question infer;
/// Does it find the call valid, without running it?
extern const Question accept;
/// Does it find the call invalid?
extern const Question refuse;

inline constexpr std::array all{&run, &infer, &accept, &refuse};

}  // namespace questions

/// Throws InputError or Refusal unless the call is valid, or invalid, as the question needs. In a valid call,
/// an attribute that cannot change the result, such as the slope of a relu, then counts as at its default.
void make_askable(Call& call, const Question& question);

}  // namespace assay
