#include "assay/backends/gles/timer.hpp"

#include <EGL/egl.h>
#include <GLES2/gl2ext.h>

namespace assay::backends::gles {
namespace {

PFNGLGETQUERYOBJECTUI64VEXTPROC query_reader() {
    return reinterpret_cast<PFNGLGETQUERYOBJECTUI64VEXTPROC>(eglGetProcAddress("glGetQueryObjectui64vEXT"));
}

}  // namespace

Timer::Timer() {
    if (lists(text(GL_EXTENSIONS), "GL_EXT_disjoint_timer_query") && query_reader() != nullptr) {
        GLuint name = 0;
        glGenQueries(1, &name);
        query_.emplace(name, [](GLuint id) { glDeleteQueries(1, &id); });
        check("making a timer");
    }
}

double Timer::finish(const std::function<void()>& work) const {
    if (!query_) {
        work();
        glFinish();
        check("waiting for the device");
        return -1;
    }
    // Reading this flag clears it.
    limit(GL_GPU_DISJOINT_EXT);
    {
        glBeginQuery(GL_TIME_ELAPSED_EXT, query_->get());
        const Object running(GL_TIME_ELAPSED_EXT, [](GLuint target) { glEndQuery(target); });
        work();
    }
    glFinish();
    static const auto read = query_reader();
    GLuint64 nanoseconds = 0;
    read(query_->get(), GL_QUERY_RESULT, &nanoseconds);
    check("waiting for the device");
    // llvmpipe lists the extension, but answers 1 ns for any compute work.
    const bool known = nanoseconds > 1 && limit(GL_GPU_DISJOINT_EXT) == 0;
    return known ? static_cast<double>(nanoseconds) * 1e-9 : -1;
}

}  // namespace assay::backends::gles
