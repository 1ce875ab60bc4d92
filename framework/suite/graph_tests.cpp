// The tests whose rows are graphs.
#include "assay/framework/graph/check_graph.hpp"
#include "assay/framework/suite/call_of.hpp"
#include "assay/framework/suite/execution.hpp"

namespace assay {
namespace {

constexpr uint64_t nanoseconds_per_graph = 49'700'000;

graph::Graph graph_of(const Case& which, const GraphBody& body) {
    graph::Graph graph;
    body(which.row(), graph);
    return graph;
}

}  // namespace

Test& Suite::check_graph(const std::string& name, Mode mode, const Dataset& rows, GraphBody body) {
    Test& test = add(name, mode, rows, [body](const Execution& execution) {
        try {
            graph::check_graph(graph_of(execution.which, body), execution.random(),
                               layout_of(execution.which), execution.examination);
        } catch (const graph::Unsupported& unsupported) {
            execution.examination.result.skip(unsupported.what());
        }
    });
    test.has_type_in_path = true;
    test.cost = nanoseconds_per_graph;
    test.memory = [body = std::move(body)](const Case& which, size_t /*backends*/) {
        return graph::memory_of(graph_of(which, body), layout_of(which));
    };
    return test;
}

}  // namespace assay
