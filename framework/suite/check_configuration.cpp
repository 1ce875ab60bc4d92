// The kinds of test that run nothing.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "assay/framework/suite/execute.hpp"

namespace assay {
namespace {

std::string quantization_text(const Quantization& quantization) {
    if (quantization.scales.empty()) {
        return "none";
    }
    return fmt::format("({}{}, {})", quantization.scales[0], quantization.scales.size() > 1 ? "..." : "",
                       quantization.zero_point);
}

/// Whether the strides give every element a place of its own.
bool covers_every_element(const Operand& output) {
    const Shape& strides = output.placement.strides;
    if (strides.size() != output.shape.size()) {
        return false;
    }
    std::vector<size_t> axes(strides.size());
    std::iota(axes.begin(), axes.end(), 0);
    std::sort(axes.begin(), axes.end(), [&](size_t a, size_t b) { return strides[a] < strides[b]; });
    int64_t reach = 1;
    for (const size_t axis : axes) {
        if (output.shape[axis] > 1 && (strides[axis] < reach || strides[axis] > 16 * max_elements)) {
            return false;
        }
        reach += output.shape[axis] > 1 ? strides[axis] * (output.shape[axis] - 1) : 0;
    }
    return true;
}

std::optional<Finding> compare_descriptors(const Operand& wanted, const Operand& given) {
    const std::string& role = wanted.role;
    if (!given.has_shape || given.shape != wanted.shape) {
        return Finding{"wrong shape inferred",
                       fmt::format("{} must be {}, but the backend made it {}", role, to_string(wanted.shape),
                                   given.has_shape ? to_string(given.shape) : "nothing")};
    }
    if (given.type != wanted.type) {
        return Finding{"descriptor changed", fmt::format("configuring changed the type of {}", role)};
    }
    if (given.quantization != wanted.quantization) {
        return Finding{
            "descriptor changed",
            fmt::format("configuring changed the quantization of {} from {} to {}", role,
                        quantization_text(wanted.quantization), quantization_text(given.quantization))};
    }
    if (wanted.is_output && !covers_every_element(given)) {
        return Finding{"wrong shape inferred",
                       fmt::format("the strides {} do not cover all of {}, which is {}",
                                   to_string(given.placement.strides), role, to_string(given.shape))};
    }
    return std::nullopt;
}

}  // namespace

void check_inference(const Execution& execution) {
    Call asked = execution.call;
    for (Operand& operand : asked.operands) {
        if (operand.is_output) {
            operand.has_shape = false;
            operand.shape.clear();
            operand.placement.strides.clear();
        }
    }
    if (!execution.went_well(execution.device.infer(asked), "infer")) {
        return;
    }
    for (const Operand& wanted : execution.call.operands) {
        if (const std::optional<Finding> finding = compare_descriptors(wanted, asked[wanted.role])) {
            execution.fail(*finding);
        }
    }
}

void check_acceptance(const Execution& execution) {
    execution.went_well(execution.device.validate(execution.call), "validate");
}

void check_refusal(const Execution& execution) {
    const auto refused = [&](const Answer& answer, const char* step) {
        if (answer.ok()) {
            const std::string rule =
                execution.prepared.which().specification().refusal(execution.call).value_or("");
            execution.fail(
                {"accepted an invalid call", fmt::format("{} accepted an invalid call: {}", step, rule)});
        } else if (answer.status != ASSAY_INVALID) {
            execution.went_well(answer, step);
        }
        return answer.status == ASSAY_INVALID;
    };
    // A caller need not validate first, so configuring must refuse as well.
    if (refused(execution.device.validate(execution.call), "validate")) {
        refused(execution.device.configure(execution.call), "configure");
    }
}

}  // namespace assay
