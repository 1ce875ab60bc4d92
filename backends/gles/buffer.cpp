#include "assay/backends/gles/buffer.hpp"

#include <cstring>
#include <stdexcept>

namespace assay::backends::gles {
namespace {

constexpr GLenum storage = GL_SHADER_STORAGE_BUFFER;

GLuint new_name() {
    GLuint name = 0;
    glGenBuffers(1, &name);
    return name;
}

}  // namespace

Buffer::Buffer(size_t bytes, int64_t unit)
    : object_(new_name(), [](GLuint id) { glDeleteBuffers(1, &id); }), size_(static_cast<GLsizeiptr>(bytes)) {
    glBindBuffer(storage, get());
    glBufferData(storage, (size_ + unit - 1) / unit * unit, nullptr, GL_DYNAMIC_COPY);
    check("allocating a buffer");
}

void Buffer::write(const void* bytes) const {
    glBindBuffer(storage, get());
    glBufferSubData(storage, 0, size_, bytes);
    check("writing a buffer");
}

void Buffer::read(void* bytes) const {
    glBindBuffer(storage, get());
    const void* mapped = glMapBufferRange(storage, 0, size_, GL_MAP_READ_BIT);
    check("reading a buffer");
    if (mapped != nullptr) {
        std::memcpy(bytes, mapped, size_);
    }
    if (mapped == nullptr || glUnmapBuffer(storage) == GL_FALSE) {
        throw std::runtime_error("GLES lost the contents of a buffer");
    }
}

}  // namespace assay::backends::gles
