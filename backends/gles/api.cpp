#include "assay/backends/gles/api.hpp"

#include <array>
#include <sstream>
#include <stdexcept>

namespace assay::backends::gles {

void check(const char* doing) {
    const GLenum error = glGetError();
    if (error == GL_NO_ERROR) {
        return;
    }
    // Each kind of error has a flag of its own, which must not fail the next case. A lost context sets its
    // flag again and again.
    for (int kinds = 0; kinds < 8 && glGetError() != GL_NO_ERROR; ++kinds) {
    }
    constexpr std::array names{"GL_INVALID_ENUM",
                               "GL_INVALID_VALUE",
                               "GL_INVALID_OPERATION",
                               "GL_STACK_OVERFLOW",
                               "GL_STACK_UNDERFLOW",
                               "GL_OUT_OF_MEMORY",
                               "GL_INVALID_FRAMEBUFFER_OPERATION",
                               "GL_CONTEXT_LOST"};
    const std::string failure =
        "GLES failed with " + error_text(error, GL_INVALID_ENUM, names) + " while " + doing;
    if (error == GL_OUT_OF_MEMORY) {
        throw OutOfMemory(failure);
    }
    throw std::runtime_error(failure);
}

std::string error_text(GLuint error, GLuint first, std::span<const char* const> names) {
    std::ostringstream words;
    words << "error 0x" << std::hex << error;
    if (error >= first && error - first < names.size()) {
        words << " (" << names[error - first] << ")";
    }
    return words.str();
}

std::string text(GLenum what) {
    const GLubyte* answer = glGetString(what);
    check("describing the device");
    return answer != nullptr ? reinterpret_cast<const char*>(answer) : "";
}

GLint64 limit(GLenum what) {
    GLint64 answer = 0;
    glGetInteger64v(what, &answer);
    check("reading a limit");
    return answer;
}

GLint limit(GLenum what, GLuint axis) {
    GLint answer = 0;
    glGetIntegeri_v(what, axis, &answer);
    check("reading a limit");
    return answer;
}

bool lists(const std::string& extensions, const std::string& name) {
    return (" " + extensions + " ").find(" " + name + " ") != std::string::npos;
}

}  // namespace assay::backends::gles
