#include "assay/backends/gles/session.hpp"

#include <cstring>

namespace assay::backends::gles {
namespace {

constexpr GLenum storage = GL_SHADER_STORAGE_BUFFER;

/// Shaders see whole words.
Object allocate(size_t bytes) {
    GLuint name = 0;
    glGenBuffers(1, &name);
    Object buffer(name, [](GLuint id) { glDeleteBuffers(1, &id); });
    glBindBuffer(storage, name);
    glBufferData(storage, static_cast<GLsizeiptr>((bytes + 3) / 4 * 4), nullptr, GL_DYNAMIC_COPY);
    check("allocating a buffer");
    return buffer;
}

}  // namespace

class Session::Operation final : public plugin::DeviceOperation {
public:
    Operation(Session& session, gpu::Job job) : session_(session), job_(std::move(job)) {
        for (const gpu::BufferPlan& plan : job_.buffers()) {
            buffers_.push_back(allocate(plan.bytes));
            if (!plan.contents.empty()) {
                upload(buffers_.size() - 1, plan.contents.data());
            }
        }
        for (const gpu::Launch& launch : job_.launches()) {
            steps_.emplace_back(&launch, &session.program(launch.kernel));
        }
    }
    ~Operation() override { session_.context_.try_make_current(); }

    void upload(size_t buffer, const void* bytes) override {
        glBufferSubData(storage, 0, bind(buffer), bytes);
        check("writing a buffer");
    }

    void download(size_t buffer, void* bytes) override {
        const GLsizeiptr size = bind(buffer);
        const void* mapped = glMapBufferRange(storage, 0, size, GL_MAP_READ_BIT);
        check("reading a buffer");
        if (mapped != nullptr) {
            std::memcpy(bytes, mapped, size);
        }
        if (mapped == nullptr || glUnmapBuffer(storage) == GL_FALSE) {
            throw std::runtime_error("GLES lost the contents of a buffer");
        }
    }

    void run() override {
        session_.context_.make_current();
        seconds_ = session_.timer_.finish([&] {
            for (const auto& [launch, program] : steps_) {
                program->dispatch(*launch, buffers_);
            }
        });
    }

    double device_seconds() override { return seconds_; }

    std::vector<plugin::KernelLaunch> kernels() const override {
        std::vector<plugin::KernelLaunch> launches;
        for (const auto& [launch, program] : steps_) {
            launches.push_back(launch->describe(program->source()));
        }
        return launches;
    }

private:
    /// Returns the size that the job asked for.
    GLsizeiptr bind(size_t buffer) const {
        session_.context_.make_current();
        glBindBuffer(storage, buffers_.at(buffer).get());
        return static_cast<GLsizeiptr>(job_.buffers().at(buffer).bytes);
    }

    Session& session_;
    gpu::Job job_;
    std::vector<Object> buffers_;
    std::vector<std::pair<const gpu::Launch*, const Program*>> steps_;
    double seconds_ = -1;
};

Session::~Session() {
    context_.try_make_current();
}

std::unique_ptr<plugin::DeviceOperation> Session::make_operation(gpu::Job job) {
    context_.make_current();
    return std::make_unique<Operation>(*this, std::move(job));
}

const Program& Session::program(const gpu::Kernel& kernel) {
    return programs_.try_emplace(kernel.variant(), kernel, limits_.tensors).first->second;
}

}  // namespace assay::backends::gles
