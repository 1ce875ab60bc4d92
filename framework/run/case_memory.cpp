#include "assay/framework/run/case_memory.hpp"

#include <algorithm>

#include "assay/framework/graph/graph.hpp"
#include "assay/framework/suite/call_of.hpp"
#include "assay/framework/suite/memory_layout.hpp"
#include "assay/framework/suite/prepared_case.hpp"

namespace assay {
namespace {

constexpr uint64_t per_case = 2 << 20;
constexpr uint64_t per_driver_case = 48 << 20;
/// An interval and its noise.
constexpr uint64_t per_expected = sizeof(Bounded) + sizeof(double);
/// A product's sum, and the sum of its magnitudes.
constexpr uint64_t per_sum = 2 * sizeof(double);

struct Size {
    uint64_t elements = 0;
    uint64_t bytes = 0;
};

Size size_of(std::span<const Operand> operands) {
    Size size;
    for (const Operand& operand : operands) {
        size.elements += operand.count();
        size.bytes += operand.count() * operand.element_size();
    }
    return size;
}

uint64_t allocated_for(Call call, const Row& row) {
    const Value* memory = row.find("memory");
    lay_out(call, memory != nullptr ? parse_memory_layout(memory->text()) : MemoryLayout::banded,
            {.takes_strides = true});
    uint64_t bytes = 0;
    for (const size_t buffer : call.buffer_sizes) {
        bytes += buffer;
    }
    return bytes;
}

uint64_t memory_of_call(const Call& call, const Row& row, uint64_t fills, uint64_t backends) {
    const Size inputs = size_of(call.inputs());
    const Size outputs = size_of(call.outputs());
    const uint64_t allocated = allocated_for(call, row);
    // The first fill may be drawn twice.
    const uint64_t draws = fills + 1;

    const bool keeps_trials = inputs.elements + outputs.elements <= PreparedCase::most_elements_kept;
    const uint64_t trials =
        (keeps_trials ? draws * backends : 1) * (inputs.bytes + per_expected * outputs.elements);
    const uint64_t shared =
        specification_of(call.op).multiply_adds
            ? per_sum * (outputs.elements +
                         std::min<uint64_t>(draws * outputs.elements, PreparedCase::most_elements_shared))
            : 0;
    // A reference widens its inputs. A run has the poison, what came back, and the outputs of two runs.
    const uint64_t reference = sizeof(double) * (inputs.elements + outputs.elements);
    const uint64_t run = allocated + 4 * outputs.bytes;
    // As they were received, on the device, and as they are read back or repacked.
    const uint64_t worker = 3 * allocated + outputs.bytes;
    // After a failure, the inputs of every draw go into its bundle.
    const uint64_t evidence = draws * inputs.bytes;
    return shared + worker + std::max(trials + std::max(reference, run), evidence);
}

/// All tensors stay until the end, and the layers come one at a time.
uint64_t memory_of_graph(const Case& which) {
    graph::Graph graph;
    which.test().build_graph(which.row(), graph);
    uint64_t kept = 0;
    uint64_t largest = 0;
    for (const graph::Graph::Source& source : graph.sources()) {
        kept += source.wire.desc.count() * source.wire.desc.element_size();
    }
    for (const graph::Layer& layer : graph.layers()) {
        const Size outputs = size_of(layer.call.outputs());
        kept += outputs.bytes + (graph.known_outputs().empty() ? 0 : per_expected * outputs.elements);
        largest = std::max(largest, memory_of_call(layer.call, which.row(), 1, 1));
    }
    return kept + largest;
}

uint64_t memory_of_tensors(const Case& which, size_t backends) {
    static const Profile profile = Profile::parse("ieee");
    switch (which.test().kind) {
        case Test::Kind::run: {
            const Call call = check_call(which);
            return memory_of_call(call, which.row(), fills_of(which, call, profile).size(), backends);
        }
        case Test::Kind::graph: return memory_of_graph(which);
        case Test::Kind::driver: return per_driver_case;
        default: return 0;
    }
}

}  // namespace

uint64_t estimated_memory(const Case& which, size_t backends) {
    try {
        return per_case + memory_of_tensors(which, backends);
    } catch (const std::exception&) {
        // Running it will say what is wrong.
        return per_case;
    }
}

}  // namespace assay
