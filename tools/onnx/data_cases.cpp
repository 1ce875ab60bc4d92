#include "assay/tools/onnx/data_cases.hpp"

#include <algorithm>
#include <filesystem>

#include "assay/framework/core/error.hpp"
#include "assay/framework/graph/reference_device.hpp"
#include "assay/tools/onnx/files.hpp"
#include "assay/tools/onnx/translation.hpp"

namespace assay::formats::onnx {
namespace {

namespace fs = std::filesystem;

constexpr int deepest = 8;

/// That of ONNX's own test runner, which adds the two limits where we take the larger.
const Tolerance onnx_tolerance = Tolerance::rel(1e-3) | Tolerance::abs(1e-7);

std::vector<fs::path> subfolders(const fs::path& folder) {
    std::vector<fs::path> found;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        if (std::error_code ignored; entry.is_directory(ignored)) {
            found.push_back(entry.path());
        }
    }
    if (error) {
        throw InputError(folder.string() + ": cannot be read: " + error.message());
    }
    std::ranges::sort(found);
    return found;
}

/// Data from a stranger must not make us read, and print, any file of the user's.
void check_links(const fs::path& folder) {
    try {
        const fs::path root = fs::canonical(folder);
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
            if (entry.is_symlink() && !fs::canonical(entry).string().starts_with((root / "").string())) {
                throw InputError(entry.path().string() + ": this link leads outside " + folder.string());
            }
        }
    } catch (const fs::filesystem_error& error) {
        throw InputError((error.path1().empty() ? folder : error.path1()).string() +
                         ": cannot be read: " + error.code().message());
    }
}

Data read_numbered(const fs::path& set, const std::string& kind, size_t index, const Declaration& declared) {
    // The file of a sequence or an optional is another message.
    require(type_of(declared.element).has_value(), "a tensor is " + name_of(declared.element));
    Data data = read_tensor(set / (kind + "_" + std::to_string(index) + ".pb"));
    require(data.tensor != nullptr, "'" + declared.name + "' is too large, or not of its declared type");
    return data;
}

/// Throws Refusal.
graph::Graph graph_of(const Model& model, const fs::path& set) {
    Translation translation(model, true);
    for (size_t index = 0; index < model.inputs.size(); ++index) {
        translation.define(model.inputs[index].name, read_numbered(set, "input", index, model.inputs[index]),
                           false);
    }
    for (const Node& node : model.nodes) {
        if (const std::optional<std::string> obstacle = translation.add(node)) {
            throw Refusal(*obstacle);
        }
    }
    require(!translation.graph().layers().empty(), "it leaves no work for a backend");
    require(!model.outputs.empty(), "it has no output");
    for (size_t index = 0; index < model.outputs.size(); ++index) {
        const Declaration& output = model.outputs[index];
        const Data data = read_numbered(set, "output", index, output);
        require(!data.is_saturated, "'" + output.name + "' needs more than 32 bits");
        translation.graph().expect({output.name, translation.wire(output.name), data.tensor,
                                    is_float(data.tensor->type()) ? onnx_tolerance : Tolerance()});
    }
    return std::move(translation.graph());
}

/// docs/onnx.md has the evidence. The references must go on differing, and no backend is asked.
void mark_wrong_data(Test& test, const Tensor& expected) {
    // Later releases of the data have the right value, 4.
    if (fs::path(test.name).filename() == "test_resize_downsample_scales_linear_align_corners" &&
        expected.count() == 2 && std::abs(expected.stored(1) - 22.0 / 7) < 1e-5) {
        const std::string reason = "ONNX's expected output does not align the corners";
        test.expect_failure(reason, [](const Row& /*row*/, std::string_view backend) {
            return backend == graph::reference_backend().name;
        });
        test.disable(reason);
    }
}

void add_case(Suite& suite, const std::string& name, const Model& model, const fs::path& set) {
    const std::string number = set.filename().string().substr(set_prefix.size());
    const auto add = [&](const graph::Graph& made) -> Test& {
        return suite.check_graph(name, Mode::both,
                                 number == "0" ? rows({""}) : make("set", {name_part(number)}),
                                 [made](const Row& /*row*/, graph::Graph& graph) { graph = made; });
    };
    try {
        const graph::Graph made = graph_of(model, set);
        mark_wrong_data(add(made), *made.known_outputs().front().values);
    } catch (const Refusal& refusal) {
        add({}).disable(refusal.what());
    }
}

void add_folder(Suite& suite, const fs::path& folder, const fs::path& relative, int depth) {
    std::optional<Model> model;
    for (const fs::path& inner : subfolders(folder)) {
        if (inner.filename().string().starts_with(set_prefix)) {
            if (!model) {
                model = read_model(folder / model_file);
            }
            add_case(suite, name_part(depth == 0 ? fs::canonical(folder).filename() : relative), *model,
                     inner);
        } else if (depth < deepest) {
            add_folder(suite, inner, relative / inner.filename(), depth + 1);
        } else {
            throw InputError(inner.string() + ": test data may be at most " + std::to_string(deepest) +
                             " folders deep");
        }
    }
}

}  // namespace

std::vector<TestPtr> data_cases(const std::string& folder) {
    check_links(folder);
    std::vector<TestPtr> tests;
    Suite suite(std::make_shared<const Fixture>(Fixture{"Onnx"}), tests);
    add_folder(suite, folder, {}, 0);
    if (tests.empty()) {
        throw InputError(folder + ": found no ONNX test data: a model.onnx beside a folder test_data_set_0");
    }
    return tests;
}

}  // namespace assay::formats::onnx
