#include "assay/framework/suite/check_graph.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "assay/framework/check/error_map.hpp"
#include "assay/framework/check/judge.hpp"
#include "assay/framework/check/memory.hpp"
#include "assay/framework/suite/evidence.hpp"
#include "assay/framework/suite/layer_case.hpp"

namespace assay::graph {
namespace {

/// Passes everything on, and keeps the outputs of the last run.
class Recorder : public Device {
public:
    explicit Recorder(Device& device) : device_(device) {}

    const std::vector<Tensor>& outputs() const { return outputs_; }

    const DeviceInfo& info() const override { return device_.info(); }
    Answer validate(const Call& call) override { return device_.validate(call); }
    Answer infer(Call& call) override { return device_.infer(call); }
    std::vector<Kernel> kernels() override { return device_.kernels(); }
    void release() override { device_.release(); }

    Answer configure(const Call& call) override {
        call_ = call;
        return device_.configure(call);
    }

    RunOutcome run(const std::vector<Bytes>& buffers, GuardedEnd guarded) override {
        RunOutcome outcome = device_.run(buffers, guarded);
        outputs_.clear();
        for (size_t i = 0; outcome.answer.ok() && i < call_.outputs().size(); ++i) {
            const Operand& output = call_.outputs()[i];
            const std::optional<Bytes>& after = outcome.changed.at(output.placement.buffer);
            outputs_.push_back(gather(output, after ? *after : buffers[output.placement.buffer]));
        }
        return outcome;
    }

private:
    Device& device_;
    Call call_;
    std::vector<Tensor> outputs_;
};

/// Adds a layer's figures to those of its graph, whose time is the sum of its layers'.
void add_figures(const CaseResult& layer, CaseResult& whole) {
    whole.worst_error = std::max(whole.worst_error, layer.worst_error);
    whole.bound_used = std::max(whole.bound_used, layer.bound_used);
    for (const auto& [name, measurement] : layer.measurements) {
        Measurement& sum = whole.measurements[name];
        sum.unit = measurement.unit;
        sum.raw.resize(std::max(sum.raw.size(), measurement.raw.size()));
        std::transform(measurement.raw.begin(), measurement.raw.end(), sum.raw.begin(), sum.raw.begin(),
                       std::plus<>());
    }
}

class GraphRun {
public:
    GraphRun(const Graph& graph, const Execution& execution)
        : graph_(graph), execution_(execution), tensors_(graph.tensor_count()) {
        for (const Graph::Source& source : graph.sources()) {
            const auto tensor = std::make_shared<Tensor>(source.wire.desc);
            source.data(*tensor, execution.prepared.random().fork(source.wire.id));
            tensors_[source.wire.id] = tensor;
        }
        if (const Value* memory = execution.prepared.which().row().find("memory")) {
            columns_.add("memory", *memory);
        }
    }

    void check() {
        for (size_t index = 0; index < graph_.layers().size(); ++index) {
            const Layer& layer = graph_.layers()[index];
            const std::string place = fmt::format("layer {} of {}, '{}' ({})", index + 1,
                                                  graph_.layers().size(), layer.name, layer.call.op);
            try {
                check_layer(layer, place);
            } catch (const DeviceLost& lost) {
                throw DeviceLost(place + ": " + lost.what(), lost.timed_out);
            }
            if (execution_.result.status == Status::failed) {
                return;
            }
        }
        begin_evidence({});
        if (!execution_.options.configure_only) {
            std::ranges::for_each(graph_.known_outputs(), [this](const auto& known) { compare(known); });
        }
    }

private:
    void begin_evidence(Evidence evidence) const {
        if (execution_.evidence != nullptr) {
            *execution_.evidence = std::move(evidence);
        }
    }

    void check_layer(const Layer& layer, const std::string& place) {
        const Profile profile = layer.fast_math ? with_fast_math(execution_.profile) : execution_.profile;
        const Fill inputs = given_inputs(layer, tensors_);
        const Test test = test_of(layer, {inputs}, columns_);
        PreparedCase prepared(Case(test, test.rows[0]), execution_.options.seed);
        Recorder device(execution_.device);
        CaseResult result;
        begin_evidence({place, layer.fast_math});
        execute(prepared, device, profile, execution_.options, result, execution_.evidence);
        report(result, place);

        // In place of a layer that did not run, the reference feeds the later ones.
        const std::shared_ptr<const Trial> trial = prepared.trial(inputs, 0, profile);
        for (size_t i = 0; i < trial->outputs.size(); ++i) {
            const size_t id = layer.tensors[trial->inputs.size() + i];
            tensors_[id] = std::make_shared<const Tensor>(
                device.outputs().empty() ? trial->outputs[i].nearest() : device.outputs()[i]);
            if (!graph_.known_outputs().empty() && !trial->outputs[i].bits()) {
                bounds_.emplace(id, trial->outputs[i]);
            }
        }
    }

    void report(const CaseResult& layer, const std::string& place) const {
        CaseResult& whole = execution_.result;
        add_figures(layer, whole);
        if (!layer.error_map.rows.empty()) {
            whole.error_map = {place + ", " + layer.error_map.caption, layer.error_map.rows};
        }
        for (const std::string& error : layer.errors) {
            whole.skip_reason.clear();
            execution_.fail({layer.failure_kind, place + ", is the first that is wrong: " + error});
        }
        if (layer.status == Status::skipped && whole.status == Status::passed) {
            whole.status = Status::skipped;
            whole.skip_reason = place + ": " + layer.skip_reason;
        }
    }

    /// Where the bound of the last layer holds both values, each is legal, however far apart they are.
    void compare(const Graph::KnownOutput& known) const {
        const auto fail = [&](const std::string& text) {
            execution_.fail(
                {"not the expected output", "output '" + known.name + "' is not as expected: " + text});
        };
        Tensor actual(known.wire.desc);
        actual.bytes() = tensors_[known.wire.id]->bytes();
        Tensor expected = *known.values;
        if (actual.desc() != expected.desc()) {
            fail(fmt::format("it is {} {}, not {} {}", to_string(actual.type()), to_string(actual.shape()),
                             to_string(expected.type()), to_string(expected.shape())));
            return;
        }
        const auto bound = bounds_.find(known.wire.id);
        for (int64_t i = 0; bound != bounds_.end() && i < actual.count(); ++i) {
            if (bound->second.accepted(i).holds(expected.stored(i))) {
                expected.set_bits(i, actual.bits(i));
            }
        }
        const Criterion criterion(expected, known.tolerance);
        if (const std::optional<Finding> finding = judge(actual, criterion).finding) {
            fail(finding->text);
            keep_output(known, actual, marks_of(actual, criterion));
        }
    }

    void keep_output(const Graph::KnownOutput& known, const Tensor& actual, const std::string& marks) const {
        if (ErrorMap& map = execution_.result.error_map; map.rows.empty()) {
            map = error_map_of("output '" + known.name + "'", actual.shape(), marks);
        }
        if (execution_.evidence != nullptr) {
            execution_.evidence->outputs.push_back({known.name, *known.values, actual, marks});
        }
    }

    const Graph& graph_;
    const Execution& execution_;
    Row columns_;
    /// These two are by id.
    std::vector<SharedTensor> tensors_;
    std::map<size_t, Criterion> bounds_;
};

}  // namespace

void check_graph(const Execution& execution) {
    const Case& which = execution.prepared.which();
    Graph graph;
    try {
        which.test().build_graph(which.row(), graph);
    } catch (const Unsupported& unsupported) {
        execution.went_well({ASSAY_UNSUPPORTED, unsupported.what()}, "building the graph");
        return;
    }
    require(!graph.layers().empty(), "the graph has no layer");
    GraphRun(graph, execution).check();
}

Profile with_fast_math(const Profile& declared) {
    Profile fast = Profile::parse("fast");
    for (const DataType type : floats_and()) {
        FormatRules& own = fast.rules(type);
        own.factor_bits = std::min(own.factor_bits, declared.rules(type).factor_bits);
        own.accumulator = is_narrow(own.accumulator) ? own.accumulator : declared.accumulator(type);
        own.arithmetic = is_narrow(own.arithmetic) ? own.arithmetic : declared.arithmetic(type);
    }
    fast.rounds_to_nearest = declared.rounds_to_nearest;
    fast.requantize_error = std::max(fast.requantize_error, declared.requantize_error);
    fast.requantize_bias = std::max(fast.requantize_bias, declared.requantize_bias);
    for (size_t function = 0; function < math_count; ++function) {
        Accuracy& own = fast.math[function];
        const Accuracy& other = declared.math[function];
        own = {std::max(own.ulps, other.ulps), std::max(own.ulps_per_x, other.ulps_per_x),
               std::max(own.absolute, other.absolute)};
    }
    return fast;
}

}  // namespace assay::graph
