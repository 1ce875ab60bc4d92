// Operators wired one after another. docs/graphs.md describes how a graph is judged.
#pragma once

#include <memory>

#include "assay/framework/check/tolerance.hpp"
#include "assay/framework/dataset/row.hpp"
#include "assay/framework/spec/specification.hpp"

namespace assay::graph {

using SharedTensor = std::shared_ptr<const Tensor>;

/// Thrown while a graph is built if assay cannot express it. Its case is then skipped.
struct Unsupported : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A tensor of a graph, as one of its readers sees it.
struct Wire {
    size_t id = 0;
    TensorDesc desc;
    bool constant = false;

    /// The same bytes under another descriptor, which costs no layer. Throws Refusal if their number differs.
    Wire as(TensorDesc other) const;
    Wire reshaped(Shape shape) const { return as({desc.type, std::move(shape), desc.quantization}); }
};

/// One use of an operator, before its outputs' descriptors are known.
struct Node {
    struct Input {
        std::string role;
        Wire wire;
    };
    /// What is not given is as in the first input.
    struct Output {
        std::string role = "output";
        std::optional<DataType> type;
        std::optional<Quantization> quantization;
    };

    std::string name;
    std::string op;
    std::vector<Input> inputs;
    /// Those that are not at their defaults.
    Row attributes;
    std::vector<Output> outputs = std::vector<Output>(1);
    /// The layer may take the freedoms of the profile `fast`.
    bool fast_math = false;

    /// With the shapes that the operator's specification gives. Throws Refusal.
    Call call() const;
};

/// Internal. Every attribute of the operator, from those that are not at their defaults. Throws Refusal and
/// InputError.
std::vector<Attribute> attributes_of(const Specification& specification, const Row& given);

/// Internal.
struct Layer {
    std::string name;
    Call call;
    /// The id of each operand.
    std::vector<size_t> tensors;
    bool fast_math = false;
};

class Graph {
public:
    /// Internal. A tensor that no layer computes.
    struct Source {
        Wire wire;
        Generator data;
    };
    /// Values that somebody else computed.
    struct KnownOutput {
        std::string name;
        Wire wire;
        SharedTensor values;
        Tolerance tolerance;
    };

    Wire input(const TensorDesc& desc, Generator data) { return add_source(desc, std::move(data), false); }
    Wire constant(const TensorDesc& desc, Generator data) { return add_source(desc, std::move(data), true); }

    /// Gives the node's first output. Throws Refusal that names the node.
    Wire add(const Node& node) { return add_with_outputs(node).front(); }
    std::vector<Wire> add_with_outputs(const Node& node);

    void expect(KnownOutput output) { known_outputs_.push_back(std::move(output)); }

    // Internal from here on.

    /// Ids count from 0 up to this.
    size_t tensor_count() const { return tensor_count_; }
    const std::vector<Source>& sources() const { return sources_; }
    /// Each comes after those that it reads.
    const std::vector<Layer>& layers() const { return layers_; }
    const std::vector<KnownOutput>& known_outputs() const { return known_outputs_; }

private:
    Wire add_source(const TensorDesc& desc, Generator data, bool constant);

    size_t tensor_count_ = 0;
    std::vector<Source> sources_;
    std::vector<Layer> layers_;
    std::vector<KnownOutput> known_outputs_;
};

}  // namespace assay::graph
