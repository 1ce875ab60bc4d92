#include "assay/tests/driver/support.hpp"

#include <stdexcept>

namespace assay::test {
namespace {

/// The machine may have a GPU, or other software drivers.
const Words usual_drivers =
    Words{"env", "OCL_ICD_VENDORS=pocl.icd", "LIBGL_ALWAYS_SOFTWARE=1", "GALLIUM_DRIVER=llvmpipe"} +
    limited_to(Instructions::sse2);

JsonDocument run_case(const std::string& name, const Words& prefix, const ScratchFolder& folder) {
    const Ending ending = run_to_end(usual_drivers + prefix +
                                     Words{program, "--case", name, "--json-file", folder / "run.json"});
    if (folder.read("run.json").find("\"status\"") == std::string::npos) {
        throw std::runtime_error(name + " did not run: " + ending.err);
    }
    return JsonDocument(folder.read("run.json"))["tests"][name];
}

}  // namespace

#ifdef __x86_64__
Words limited_to(Instructions instructions) {
    if (instructions == Instructions::sse2) {
        return {"POCL_KERNELLIB_NAME=sse2", "GALLIUM_OVERRIDE_CPU_CAPS=sse2", "LP_NATIVE_VECTOR_WIDTH=128"};
    }
    // Mesa's "avx" takes away only AVX-512.
    return {"POCL_KERNELLIB_NAME=avx2", "GALLIUM_OVERRIDE_CPU_CAPS=avx", "LP_NATIVE_VECTOR_WIDTH=256"};
}

bool host_has(Instructions instructions) {
    return instructions == Instructions::sse2 ||
           (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"));
}
#else
Words limited_to(Instructions /*instructions*/) {
    return {};
}

bool host_has(Instructions /*instructions*/) {
    return false;
}
#endif

Words tampering(const std::string& from, const std::string& to) {
    return {"env", "LD_PRELOAD=" ASSAY_BUILD_DIR "/tests/plugins/tamper.so", "ASSAY_TEST_FROM=" + from,
            "ASSAY_TEST_TO=" + to};
}

DriverCase::DriverCase(const std::string& name, Words prefix)
    : prefix_(std::move(prefix)), result_(run_case(name, prefix_, folder_)) {}

Ending DriverCase::run_program(const Words& prefix) const {
    const Words libraries =
        result_["backend"].string() == "CL" ? Words{"-lOpenCL"} : Words{"-lEGL", "-lGLESv2"};
    const std::string source = folder_.write("defect.c", result_["defect"]["program"].string());
    const Ending built = run_to_end(
        Words{"cc", "-std=c99", "-Wall", "-Wextra", "-Werror", source, "-o", folder_ / "defect"} + libraries);
    if (built.exit_code != 0) {
        throw std::runtime_error("the stand-alone program does not build: " + built.err);
    }
    return run_to_end(usual_drivers + prefix + Words{folder_ / "defect"});
}

}  // namespace assay::test
