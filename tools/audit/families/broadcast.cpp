#include "assay/tools/audit/families/broadcast.hpp"

namespace assay::audit {
namespace {

bool broadcasts(const Call& call) {
    return std::ranges::any_of(call.inputs(),
                               [&](const Operand& input) { return input.count() != call["output"].count(); });
}

void broadcast_by_repeating(Run& run) {
    for (size_t index = 0; index < run.call.inputs().size(); ++index) {
        const Tensor& input = run.input(index);
        Tensor repeated({input.type(), run.call["output"].shape, input.desc().quantization});
        for (int64_t at = 0; at < repeated.count(); ++at) {
            repeated.set_bits(at, input.bits(at % input.count()));
        }
        run.set_input(index, std::move(repeated));
    }
}

}  // namespace

Values broadcast(const Values& values, const Shape& shape, const Shape& output) {
    Shape strides(output.size());
    int64_t stride = 1;
    for (size_t depth = 1; depth <= shape.size(); ++depth) {
        const int64_t size = shape[shape.size() - depth];
        strides[output.size() - depth] = size == 1 ? 0 : stride;
        stride *= size;
    }
    Values all(element_count(output));
    for_each_offset(output, strides, [&](int64_t index, int64_t offset) { all[index] = values[offset]; });
    return all;
}

Variant wrong_broadcast() {
    return {.name = "wrong-broadcast", .where = broadcasts, .run = broadcast_by_repeating};
}

}  // namespace assay::audit
