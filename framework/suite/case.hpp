#pragma once

#include "assay/framework/suite/suite.hpp"

namespace assay {

/// One row of a test, on no backend in particular.
class Case {
public:
    /// Throws InputError for an unknown or missing column and for a bad value. The test must outlive this.
    Case(const Test& test, const Row& given);

    const Test& test() const { return *test_; }
    /// These two are not for a data case.
    const Specification& specification() const { return specification_of(test_->fixture->op); }
    DataType type() const { return row_["type"].type(); }
    /// With one spelling for each value, and every default filled in.
    const Row& row() const { return row_; }
    /// Without a backend: "FullyConnectedLayer/Float/FP32/RunSmall@input=3x7:n=5".
    const std::string& name() const { return name_; }

    /// The source of all that is random in this case.
    Random random(uint64_t seed) const { return Random(seed).fork(name_); }

private:
    void read_parameters(const Row& given);

    const Test* test_;
    Row row_;
    std::string name_;
};

/// A test with just the case of this name, which has no backend in front and need not be in any suite. It is
/// of the kind of the registered test of the same name, and otherwise runs. A data or graph case must be
/// listed. Throws InputError.
TestPtr test_for_name(std::string_view name);

}  // namespace assay
