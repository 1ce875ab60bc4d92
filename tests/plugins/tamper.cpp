// Makes a sound driver a faulty one, for assay and for its stand-alone programs alike:
//
//     LD_PRELOAD=build/tests/plugins/tamper.so ASSAY_TEST_FROM=_rte ASSAY_TEST_TO=_rtz COMMAND
//
// replaces every FROM in the source of each OpenCL program and GLES shader. With ASSAY_TEST_EMBEDDED set,
// every OpenCL device claims the embedded profile. ASSAY_TEST_LIMIT=0x1005=64 gives the query of that number
// another answer. A kernel's limit on its groups is enforced, and so is GL_BUFFER_DATA_SIZE as a least size.
// ASSAY_TEST_UNLISTED names an OpenCL extension to hide, and ASSAY_TEST_MEMORY the largest buffer that fits.
// With another answer for CL_KERNEL_LOCAL_MEM_SIZE, no launch finds its resources.
#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string>

namespace {

std::string tampered(std::string source) {
    const char* from = std::getenv("ASSAY_TEST_FROM");
    const char* to = std::getenv("ASSAY_TEST_TO");
    const std::string before = from == nullptr ? "" : from;
    const std::string after = to == nullptr ? "" : to;
    for (size_t at = 0; !before.empty() && (at = source.find(before, at)) != std::string::npos;
         at += after.size()) {
        source.replace(at, before.size(), after);
    }
    return source;
}

constexpr uint32_t kernel_group_size = 0x11b0;
constexpr uint32_t kernel_local_memory = 0x11b2;
constexpr uint32_t buffer_data_size = 0x9303;

std::optional<uint64_t> limit_of(uint32_t query) {
    const char* given = std::getenv("ASSAY_TEST_LIMIT");
    char* rest = nullptr;
    if (given == nullptr || std::strtoul(given, &rest, 16) != query || *rest != '=') {
        return std::nullopt;
    }
    return std::strtoull(rest + 1, nullptr, 10);
}

/// For an answer that begins with 64 bits.
void lower(uint32_t query, void* answer) {
    if (const auto limit = limit_of(query); limit && answer != nullptr) {
        std::memcpy(answer, &*limit, sizeof *limit);
    }
}

bool fits(size_t bytes) {
    const char* memory = std::getenv("ASSAY_TEST_MEMORY");
    return memory == nullptr || bytes <= std::strtoull(memory, nullptr, 10);
}

void unlist(char* extensions) {
    const char* name = std::getenv("ASSAY_TEST_UNLISTED");
    if (char* found = name != nullptr && extensions != nullptr ? std::strstr(extensions, name) : nullptr) {
        std::memset(found, ' ', std::strlen(name));
    }
}

/// RTLD_NEXT would not find a library that a plug-in has loaded for itself.
template <class Function>
Function* real(const char* library, const char* name) {
    return reinterpret_cast<Function*>(dlsym(dlopen(library, RTLD_NOW), name));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the APIs name these. Sources come as one string that ends in a
// zero.
extern "C" __attribute__((visibility("default"))) void* clCreateProgramWithSource(
    void* context, uint32_t count, const char** strings, const size_t* lengths, int32_t* status) {
    const std::string source = tampered(strings[0]);
    const char* text = source.c_str();
    return real<decltype(clCreateProgramWithSource)>("libOpenCL.so.1", "clCreateProgramWithSource")(
        context, count, &text, lengths, status);
}

extern "C" __attribute__((visibility("default"))) uint32_t glCreateShaderProgramv(
    uint32_t type, int32_t count, const char* const* strings) {
    const std::string source = tampered(strings[0]);
    const char* text = source.c_str();
    return real<decltype(glCreateShaderProgramv)>("libGLESv2.so.2", "glCreateShaderProgramv")(type, count,
                                                                                              &text);
}
extern "C" __attribute__((visibility("default"))) int32_t clGetDeviceInfo(void* device, uint32_t what,
                                                                          size_t room, void* answer,
                                                                          size_t* size) {
    constexpr uint32_t device_profile = 0x102e;
    constexpr uint32_t device_extensions = 0x1030;
    constexpr std::string_view embedded = "EMBEDDED_PROFILE";
    if (what != device_profile || std::getenv("ASSAY_TEST_EMBEDDED") == nullptr) {
        const int32_t status = real<decltype(clGetDeviceInfo)>("libOpenCL.so.1", "clGetDeviceInfo")(
            device, what, room, answer, size);
        lower(what, answer);
        unlist(what == device_extensions ? static_cast<char*>(answer) : nullptr);
        return status;
    }
    if (size != nullptr) {
        *size = embedded.size() + 1;
    }
    if (room > embedded.size()) {
        std::memcpy(answer, embedded.data(), embedded.size() + 1);
    }
    return 0;
}

extern "C" __attribute__((visibility("default"))) int32_t clGetKernelWorkGroupInfo(void* kernel, void* device,
                                                                                   uint32_t what, size_t room,
                                                                                   void* answer,
                                                                                   size_t* size) {
    const int32_t status = real<decltype(clGetKernelWorkGroupInfo)>(
        "libOpenCL.so.1", "clGetKernelWorkGroupInfo")(kernel, device, what, room, answer, size);
    lower(what, answer);
    return status;
}

extern "C" __attribute__((visibility("default"))) int32_t clEnqueueNDRangeKernel(
    void* queue, void* kernel, uint32_t axes, const size_t* offset, const size_t* global, const size_t* local,
    uint32_t waits, const void* events, void* event) {
    constexpr int32_t invalid_work_group_size = -54;
    if (const auto most = limit_of(kernel_group_size); most && local != nullptr && local[0] > *most) {
        return invalid_work_group_size;
    }
    constexpr int32_t out_of_resources = -5;
    if (limit_of(kernel_local_memory)) {
        return out_of_resources;
    }
    static auto* const enqueue =
        real<decltype(clEnqueueNDRangeKernel)>("libOpenCL.so.1", "clEnqueueNDRangeKernel");
    return enqueue(queue, kernel, axes, offset, global, local, waits, events, event);
}

extern "C" __attribute__((visibility("default"))) void* clCreateBuffer(void* context, uint64_t flags,
                                                                       size_t bytes, void* host,
                                                                       int32_t* status) {
    constexpr int32_t allocation_failure = -4;
    if (!fits(bytes)) {
        *status = allocation_failure;
        return nullptr;
    }
    return real<decltype(clCreateBuffer)>("libOpenCL.so.1", "clCreateBuffer")(context, flags, bytes, host,
                                                                              status);
}

extern "C" __attribute__((visibility("default"))) void glGetInteger64v(uint32_t what, int64_t* answer) {
    real<decltype(glGetInteger64v)>("libGLESv2.so.2", "glGetInteger64v")(what, answer);
    lower(what, answer);
}

extern "C" __attribute__((visibility("default"))) void glBufferData(uint32_t target, size_t bytes,
                                                                    const void* data, uint32_t usage) {
    if (bytes < limit_of(buffer_data_size).value_or(0)) {
        std::abort();
    }
    real<decltype(glBufferData)>("libGLESv2.so.2", "glBufferData")(
        target, fits(bytes) ? bytes : size_t{1} << 60, data, usage);
}
// NOLINTEND(readability-identifier-naming)
