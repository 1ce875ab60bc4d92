#include "assay/backends/gles/context.hpp"

#include <EGL/eglext.h>

#include "assay/backends/gles/buffer.hpp"
#include "assay/backends/gles/drivers.hpp"

namespace assay::backends::gles {
namespace {

/// From EGL_SUCCESS, in the order of their numbers.
constexpr std::array egl_errors{"EGL_SUCCESS",       "EGL_NOT_INITIALIZED",     "EGL_BAD_ACCESS",
                                "EGL_BAD_ALLOC",     "EGL_BAD_ATTRIBUTE",       "EGL_BAD_CONFIG",
                                "EGL_BAD_CONTEXT",   "EGL_BAD_CURRENT_SURFACE", "EGL_BAD_DISPLAY",
                                "EGL_BAD_MATCH",     "EGL_BAD_NATIVE_PIXMAP",   "EGL_BAD_NATIVE_WINDOW",
                                "EGL_BAD_PARAMETER", "EGL_BAD_SURFACE",         "EGL_CONTEXT_LOST"};

void check_egl(bool succeeded, const char* function) {
    if (!succeeded) {
        throw std::runtime_error(std::string(function) + " failed with " +
                                 error_text(eglGetError(), EGL_SUCCESS, egl_errors));
    }
}

/// Null unless EGL lists the extension that the function belongs to.
template <class Function>
Function client_function(const char* extension, const char* name) {
    const char* extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    const bool listed = extensions != nullptr && lists(extensions, extension);
    return listed ? reinterpret_cast<Function>(eglGetProcAddress(name)) : nullptr;
}

struct Display {
    EGLDisplay handle = EGL_NO_DISPLAY;
    /// The file of its GPU, if EGL names one.
    std::string node;
};

std::string node_of(EGLDeviceEXT device) {
    const auto query =
        reinterpret_cast<PFNEGLQUERYDEVICESTRINGEXTPROC>(eglGetProcAddress("eglQueryDeviceStringEXT"));
    const char* extensions = query != nullptr ? query(device, EGL_EXTENSIONS) : nullptr;
    const char* node = extensions != nullptr && lists(extensions, "EGL_EXT_device_drm")
                           ? query(device, EGL_DRM_DEVICE_FILE_EXT)
                           : nullptr;
    return node != nullptr ? node : "";
}

std::vector<Display> device_displays() {
    const auto query =
        client_function<PFNEGLQUERYDEVICESEXTPROC>("EGL_EXT_platform_device", "eglQueryDevicesEXT");
    const auto open = client_function<PFNEGLGETPLATFORMDISPLAYEXTPROC>("EGL_EXT_platform_device",
                                                                       "eglGetPlatformDisplayEXT");
    EGLint count = 0;
    if (query == nullptr || open == nullptr || query(0, nullptr, &count) == EGL_FALSE || count == 0) {
        return {};
    }
    std::vector<EGLDeviceEXT> devices(count);
    check_egl(query(count, devices.data(), &count) == EGL_TRUE, "eglQueryDevicesEXT");
    std::vector<Display> displays(count);
    std::transform(devices.begin(), devices.begin() + count, displays.begin(), [&](EGLDeviceEXT device) {
        return Display{open(EGL_PLATFORM_DEVICE_EXT, device, nullptr), node_of(device)};
    });
    return displays;
}

/// For a driver that cannot list its devices, as on most boards and phones.
EGLDisplay sole_display() {
    const auto open = client_function<PFNEGLGETPLATFORMDISPLAYEXTPROC>("EGL_MESA_platform_surfaceless",
                                                                       "eglGetPlatformDisplayEXT");
    return open != nullptr ? open(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr)
                           : eglGetDisplay(EGL_DEFAULT_DISPLAY);
}

/// Only a context knows the name of its device.
void probe(const Display& display, Devices& devices) {
    const std::string subject = display.node.empty() ? "a display of EGL" : "the GPU at " + display.node;
    try {
        const Context context(display.handle);
        devices.candidates.emplace_back(text(GL_RENDERER), gpu::Candidate::gpu);
        devices.displays.push_back(display.handle);
        if (!display.node.empty() && devices.candidates.back().is_software()) {
            devices.dropouts.push_back({subject + " gives only a software renderer"});
        }
    } catch (const std::runtime_error& error) {
        devices.dropouts.push_back({subject + " refuses GLES 3.1: " + error.what()});
    }
}

}  // namespace

// A display is never terminated: it is one for the whole process, and others may be using it.
Context::Context(EGLDisplay display) : display_(display) {
    check_egl(eglInitialize(display, nullptr, nullptr) == EGL_TRUE, "eglInitialize");
    check_egl(eglBindAPI(EGL_OPENGL_ES_API) == EGL_TRUE, "eglBindAPI");

    const std::array<EGLint, 5> wanted{EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT, EGL_SURFACE_TYPE, 0,
                                       EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    check_egl(eglChooseConfig(display, wanted.data(), &config, 1, &count) == EGL_TRUE, "eglChooseConfig");
    if (count == 0) {
        throw std::runtime_error("EGL has no configuration for GLES 3");
    }

    const std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE};
    context_ = eglCreateContext(display, config, EGL_NO_CONTEXT, version.data());
    check_egl(context_ != EGL_NO_CONTEXT, "eglCreateContext for GLES 3.1");
    try {
        make_current();
    } catch (...) {
        eglDestroyContext(display_, context_);
        throw;
    }
}

Context::~Context() {
    if (eglGetCurrentContext() == context_) {
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    }
    eglDestroyContext(display_, context_);
}

void Context::make_current() const {
    check_egl(try_make_current(), "eglMakeCurrent");
}

bool Context::try_make_current() const noexcept {
    return eglGetCurrentContext() == context_ ||
           eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE;
}

const Devices& find_devices() {
    static const Devices all = [] {
        Devices devices;
        for (const Display& display : device_displays()) {
            probe(display, devices);
        }
        if (EGLDisplay sole = devices.displays.empty() ? sole_display() : EGL_NO_DISPLAY;
            sole != EGL_NO_DISPLAY) {
            probe({sole}, devices);
        }
        std::ranges::copy(drivers_without(devices.candidates), std::back_inserter(devices.dropouts));
        return devices;
    }();
    return all;
}

gpu::Limits current_limits() {
    return {
        .buffer_bytes = limit(GL_MAX_SHADER_STORAGE_BLOCK_SIZE) / vector_bytes * vector_bytes,
        .groups = limit(GL_MAX_COMPUTE_WORK_GROUP_COUNT, 0),
        .group_size = std::min<int64_t>(limit(GL_MAX_COMPUTE_WORK_GROUP_SIZE, 0),
                                        limit(GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS)),
        .tensors = std::min(
            {limit(GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS), limit(GL_MAX_COMBINED_SHADER_STORAGE_BLOCKS),
             limit(GL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES), limit(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS)}),
        .local_bytes = limit(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE),
        // On NVIDIA's driver, even a plain copy is slow unless each group has a long run of memory.
        .stream_elements = 1 << 16};
}

}  // namespace assay::backends::gles
