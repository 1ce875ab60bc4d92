#pragma once

#include "assay/framework/dataset/row.hpp"
#include "assay/framework/numeric/random.hpp"
#include "assay/framework/spec/call.hpp"

namespace assay {

/// What a fixture may say about a tensor besides its role and shape.
struct OperandOptions {
    /// Default: the case's type.
    std::optional<DataType> type;
    /// Default: an input gets a scale and a zero point of its own, and an output is fitted to the data.
    std::optional<Quantization> quantization;
    /// Roughly the largest real value of a quantized input.
    double magnitude = 6;
    int32_t channel_axis = 0;
    /// For an output: the role of the input that it overwrites, if any.
    std::string overwrites;
};

/// What a fixture describes a call with. The operator's attributes are there already, from the row.
///
/// A row can change any tensor of any operator, with the columns ROLE.shape, ROLE.type, ROLE.quant (a scale
/// and a zero point, as in 0.5_10) and ROLE.constant. So a refusal needs no code in the fixture.
class CallBuilder {
public:
    /// Internal.
    CallBuilder(Call& call, const Row& row, const Random& random) : call_(call), row_(row), random_(random) {}

    const Call& call() const { return call_; }
    /// The case's type.
    DataType type() const { return row_["type"].type(); }

    /// All inputs come before the first output. Returns the tensor as the row has changed it.
    Operand input(const std::string& role, const Shape& shape, const OperandOptions& options = {});
    /// The specification gives its shape.
    void output(const std::string& role, const OperandOptions& options = {});

private:
    Operand describe(const std::string& role, const OperandOptions& options) const;

    Call& call_;
    const Row& row_;
    Random random_;
};

}  // namespace assay
