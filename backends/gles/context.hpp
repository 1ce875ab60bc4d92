// Reaches GLES 3.1 through EGL, without a window system.
#pragma once

#include <EGL/egl.h>

#include "assay/backends/gpu/device.hpp"

namespace assay::backends::gles {

class Context {
public:
    /// Throws unless the display offers GLES 3.1 without a surface. Leaves the context current.
    explicit Context(EGLDisplay display);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    /// For every entry to the backend, as the program that loads it may have contexts of its own.
    void make_current() const;
    /// For destructors, before their members delete objects by name.
    bool try_make_current() const noexcept;

private:
    EGLDisplay display_;
    EGLContext context_ = EGL_NO_CONTEXT;
};

/// The devices that give a Context. The first two lists are in one order.
struct Devices {
    std::vector<gpu::Candidate> candidates;
    std::vector<EGLDisplay> displays;
    std::vector<gpu::Dropout> dropouts;
};

const Devices& find_devices();

/// Of the current context.
gpu::Limits current_limits();

}  // namespace assay::backends::gles
