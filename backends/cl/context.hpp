#pragma once

#include "assay/backends/cl/devices.hpp"

namespace assay::backends::cl {

struct Program {
    std::string source;
    ProgramHandle handle;
};

/// An open device, with one queue that runs in order.
class Context {
public:
    explicit Context(const Place& place);

    cl_command_queue queue() const { return queue_.get(); }
    BufferHandle allocate(size_t bytes) const;
    /// Builds each variant once. Its parameters are the tensors' buffers and then the values, in order.
    const Program& program(const gpu::Kernel& kernel);

private:
    Program build(const gpu::Kernel& kernel) const;

    cl_device_id device_;
    ContextHandle context_;
    QueueHandle queue_;
    std::map<std::string, Program> programs_;
};

}  // namespace assay::backends::cl
