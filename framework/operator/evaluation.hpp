#pragma once

#include <any>
#include <map>

#include "assay/framework/descriptor/call.hpp"
#include "assay/framework/operator/arithmetic.hpp"

namespace assay {

/// What one output must hold: real values, before they are rounded to its type.
struct Expected {
    std::vector<Bounded> elements;
    /// Optional, for each element: a bound on the standard deviation of its error, if that is a sum of
    /// independent roundings to nearest, and otherwise 0.
    std::vector<double> noise;
    /// For an operator that only moves data: the output, bit for bit. `elements` is then empty.
    std::optional<Tensor> bits;
};

/// Results that do not depend on the profile, by a hash of the inputs. One serves all backends of a case.
using SharedWork = std::map<uint64_t, std::any>;

/// What an evaluator is given.
class Evaluation {
public:
    Evaluation(const Call& evaluated, std::span<const Tensor> inputs, const Profile& allowed,
               SharedWork* work = nullptr);

    const Call& call;
    const Profile& profile;
    /// In the precision allowed for the first input's type, or F32 if an output is wider.
    const Arithmetic arithmetic;

    const Tensor& operator[](std::string_view role) const;
    /// Null if the call lacks this optional input.
    const Tensor* find(std::string_view role) const;

    /// The result of `compute`, which must not look at the profile or at the outputs' quantization. It is
    /// reused when another backend of the case has the same inputs. At most one use in an evaluator.
    template <class Compute>
    auto shared(const Compute& compute) const {
        using Result = decltype(compute());
        if (work_ == nullptr) {
            return compute();
        }
        std::any& kept = (*work_)[hash_of_inputs()];
        if (!kept.has_value()) {
            kept = compute();
        }
        return Result(std::any_cast<const Result&>(kept));
    }

    /// An output of `count` elements, each from element(index).
    template <class Element>
    static Expected each(int64_t count, const Element& element) {
        Expected expected;
        expected.elements.reserve(count);
        for (int64_t index = 0; index < count; ++index) {
            expected.elements.push_back(element(index));
        }
        return expected;
    }

private:
    uint64_t hash_of_inputs() const;

    std::span<const Tensor> inputs_;
    SharedWork* work_;
};

}  // namespace assay
