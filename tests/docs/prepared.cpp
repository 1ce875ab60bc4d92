#include "assay/tests/docs/prepared.hpp"

#include <filesystem>
#include <stdexcept>

#include "assay/formats/tensors/npy_tensor.hpp"
#include "assay/tests/cli/program.hpp"

namespace assay::test {
namespace {

namespace fs = std::filesystem;

void run_on_faulty(const Words& arguments, int exit_code) {
    // Under the name of a built-in backend, so that its bundles can be replayed without a plug-in.
    const Ending ending = assay(Words{"--plugin=CL=" + faulty} + arguments);
    if (ending.exit_code != exit_code) {
        throw std::runtime_error("cannot prepare the files: " + ending.out + ending.err);
    }
}

void prepare_runs(const ScratchFolder& folder) {
    const Words cases{"--case", case_name(1, "CL"), "--case", case_name(2, "CL")};
    run_on_faulty(cases + Words{"--json-file", folder / "results.json"}, 0);
    for (const char* name : {"old-driver.json", "new-driver.json", "main.json", "branch.json"}) {
        fs::copy(folder / "results.json", folder / name);
    }
    for (const std::string shard : {"1", "2"}) {
        run_on_faulty(
            cases + Words{"--shard", shard + "/2", "--json-file", folder / ("shard-" + shard + ".json")}, 0);
    }
    const ScratchFolder kept;
    run_on_faulty({"--case", case_name(1, "CL"), "--device=wrong", "--artifacts", kept / ""}, 1);
    for (const char* name : {"BUNDLE", "A", "B"}) {
        fs::copy(kept / kept.names().at(0), folder / name);
    }
}

/// A product and a softmax, each with its right result.
void prepare_tensors(const ScratchFolder& folder) {
    const auto filled = [](const TensorDesc& desc, double value) {
        Tensor tensor(desc);
        tensor.set_stored(0, std::vector<double>(tensor.count(), value));
        return tensor;
    };
    folder.write("a.npy", formats::npy_of(filled({f16, {2, 3}}, 1)));
    folder.write("b.npy", formats::npy_of(filled({f16, {3, 2}}, 2)));
    folder.write("y.npy", formats::npy_of(filled({f16, {2, 2}}, 6)));
    folder.write("x.npy", formats::npy_of(filled({bf16, {8, 1000}}, 1)));
    const Tensor shares = filled({bf16, {8, 1000}}, 0.001);
    folder.write("y.bin", {shares.bytes().begin(), shares.bytes().end()});
}

/// A field of a protocol buffer that holds fewer than 128 bytes.
std::string field(int number, const std::string& bytes) {
    return std::string{static_cast<char>(number << 3 | 2), static_cast<char>(bytes.size())} + bytes;
}

/// One Relu on floats of batch_size x sequence_length, in version 8 of ONNX's format and operator set 13.
std::string onnx_model() {
    const std::string shape = field(1, field(2, "batch_size")) + field(1, field(2, "sequence_length"));
    const std::string type = field(2, field(1, "\x08\x01" + field(2, shape)));
    const std::string graph = field(1, field(1, "x") + field(2, "y") + field(4, "Relu")) + field(2, "g") +
                              field(11, field(1, "x") + type) + field(12, field(1, "y") + type);
    return "\x08\x08" + field(7, graph) + field(8, "\x10\x0d");
}

}  // namespace

void prepare_files(const ScratchFolder& folder) {
    const fs::path source = ASSAY_SOURCE_DIR;
    for (const char* name : {"baselines", "examples", "framework"}) {
        fs::create_directory_symlink(source / name, folder / name);
    }
    fs::create_directory_symlink(ASSAY_BUILD_DIR, folder / "build");

    for (const auto& [name, sample] : {std::pair{"output.npy", "npy/i1.npy"},
                                       {"golden.npy", "npy/u1.npy"},
                                       {"actual.npy", "npy/f2.npy"},
                                       {"expected.npy", "npy/f8.npy"},
                                       {"frame.png", "png/rgb.png"},
                                       {"golden.png", "png/rgb_interlaced.png"}}) {
        fs::copy(source / "tests/formats/data" / sample, folder / name);
    }
    folder.write("known.txt", "CL/SoftmaxLayer/Float/FP16/RunSmall@input=3x17,Fail\n");
    folder.write("skips.txt", "/Attention/\n");
    folder.write("flakes.txt", "/RoPE/\n");
    folder.write("layers.csv", "operator,type,input,n\nFullyConnectedLayer,F32,3x7,16\n");
    folder.write("model.onnx", onnx_model());
    prepare_tensors(folder);
    prepare_runs(folder);
}

}  // namespace assay::test
