#pragma once

#include "assay/backends/gles/api.hpp"

namespace assay::backends::gles {

/// A block of vectors must be given room for at least one, even if no invocation reads it.
constexpr int64_t vector_bytes = 16;

/// A storage buffer. It is rounded up to whole units, which is what shaders see.
class Buffer {
public:
    explicit Buffer(size_t bytes, int64_t unit = 4, GLenum usage = GL_DYNAMIC_COPY);

    GLuint get() const { return object_.get(); }
    /// Each copies the size that was asked for.
    void write(const void* bytes) const;
    void read(void* bytes) const;
    /// The same through a temporary buffer. NVIDIA's driver may move a buffer that the host has mapped into
    /// the host's memory for good, where shaders are 50 times slower.
    void write_staged(const void* bytes) const;
    void read_staged(void* bytes) const;

private:
    void copy_from(const Buffer& source) const;

    Object object_;
    GLsizeiptr size_;
};

}  // namespace assay::backends::gles
