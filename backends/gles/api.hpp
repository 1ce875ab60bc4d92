// GLES's C interface, with errors as exceptions and objects that delete themselves. All needs a current
// context.
#pragma once

#include <GLES3/gl31.h>

#include <span>
#include <stdexcept>
#include <string>
#include <utility>

namespace assay::backends::gles {

/// OpenGL ES allows that of any call.
struct OutOfMemory : std::runtime_error {
    using runtime_error::runtime_error;
};

/// Throws if a call has failed since the last check. `doing` completes "failed while ...".
void check(const char* doing);

/// The number of an error, and its name if `names`, which count from `first`, has it.
std::string error_text(GLuint error, GLuint first, std::span<const char* const> names);

std::string text(GLenum what);
GLint64 limit(GLenum what);
GLint limit(GLenum what, GLuint axis);
/// `extensions` is a list with spaces between its names, as EGL and GLES give it.
bool lists(const std::string& extensions, const std::string& name);

/// Owns the name of an object.
class Object {
public:
    using Deleter = void (*)(GLuint);

    Object(GLuint name, Deleter deleter) : name_(name), deleter_(deleter) {}
    Object(Object&& other) noexcept : name_(std::exchange(other.name_, 0)), deleter_(other.deleter_) {}
    ~Object() {
        if (name_ != 0) {
            deleter_(name_);
        }
    }

    GLuint get() const { return name_; }

private:
    GLuint name_;
    Deleter deleter_;
};

}  // namespace assay::backends::gles
