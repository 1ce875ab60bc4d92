#include "assay/tools/audit/engine/needs.hpp"

namespace assay::audit {

Need computes() {
    return {"the operator only moves data", [](const Target& target) { return !target.moves_data; }};
}

Need takes(DataType type) {
    return {"the input is not " + to_string(type),
            [type](const Target& target) { return first_input(target.call).type == type; }};
}

Need takes_floats() {
    return {"the input is not a float",
            [](const Target& target) { return is_float(first_input(target.call).type); }};
}

Need takes_narrow_floats() {
    return {"the input is not a float narrower than F32",
            [](const Target& target) { return is_narrow(first_input(target.call).type); }};
}

Need takes_quantized() {
    return {"the input is not quantized",
            [](const Target& target) { return is_quantized(first_input(target.call).type); }};
}

Need gives(DataType type) {
    return {"the result is not " + to_string(type),
            [type](const Target& target) { return first_output(target.call).type == type; }};
}

Need gives_floats() {
    return {"the result is not a float",
            [](const Target& target) { return is_float(first_output(target.call).type); }};
}

Need gives_narrow_floats() {
    return {"the result is not a float narrower than F32",
            [](const Target& target) { return is_narrow(first_output(target.call).type); }};
}

Need gives_quantized() {
    return {"the result is not quantized",
            [](const Target& target) { return is_quantized(first_output(target.call).type); }};
}

Need has_attribute(const std::string& name) {
    return {"the operator has no " + name, [name](const Target& target) {
                return std::ranges::count(target.call.attributes, name, &Attribute::name) > 0;
            }};
}

Need unless_permitted(const std::string& what, std::function<bool(const Target&)> permits) {
    return {"the profile permits " + what, std::not_fn(std::move(permits))};
}

Need rounds_to_nearest() {
    return unless_permitted("any rounding",
                            [](const Target& target) { return !target.profile.rounds_to_nearest; });
}

Need sums_in_more_bits_than(int bits) {
    return unless_permitted("an accumulator that narrow", [bits](const Target& target) {
        return format_of(target.profile.accumulator(first_input(target.call).type)).bits <= bits;
    });
}

Need keeps_more_bits_than(int bits) {
    return unless_permitted("factors that short", [bits](const Target& target) {
        return target.profile.factor_bits(first_input(target.call).type) <= bits;
    });
}

Need sums_in_a_wider_type(const std::string& otherwise) {
    return unless_permitted(otherwise, [](const Target& target) {
        const DataType type = first_output(target.call).type;
        return target.profile.accumulator(type) == type;
    });
}

Condition with_tensor(const std::string& role) {
    return [role](const Call& call) { return call.has(role); };
}

Condition with_word(const std::string& attribute, std::vector<std::string> words) {
    return [attribute, words = std::move(words)](const Call& call) {
        return std::ranges::count(words, call.word(attribute)) > 0;
    };
}

Variant word_mistaken(const std::string& name, std::vector<Need> needs, const std::string& attribute,
                      const std::string& given, const std::string& taken) {
    return {name, std::move(needs), with_word(attribute, {given}),
            [=](Run& run) { run.set_attribute(attribute, taken); }};
}

}  // namespace assay::audit
