#include "assay/backends/adapters/clblast/routines.hpp"

namespace assay::backends::blast {

Routines::Routines(const Context& context, const Call& call) : context_(context) {
    for (const size_t bytes : call.buffer_sizes()) {
        new_buffer(bytes);
    }
}

Place Routines::place_of(const Tensor& tensor) const {
    // A call that is only validated has no allocations.
    return {tensor.buffer() < buffers_.size() ? buffers_[tensor.buffer()].get() : nullptr,
            tensor.offset() / tensor.element_size()};
}

Place Routines::scratch_for(const Tensor& tensor) {
    return {new_buffer(tensor.count() * tensor.element_size())};
}

Place Routines::zeros_for(const Tensor& tensor) {
    const Place scratch = scratch_for(tensor);
    add([scratch, bytes = sizes_.back()](cl_command_queue* queue) {
        constexpr cl_uchar zero = 0;
        cl::check(
            clEnqueueFillBuffer(*queue, scratch.buffer, &zero, sizeof zero, 0, bytes, 0, nullptr, nullptr),
            "clEnqueueFillBuffer");
        return clblast::StatusCode::kSuccess;
    });
    return scratch;
}

void Routines::upload(size_t buffer, const void* bytes) {
    cl::check(clEnqueueWriteBuffer(context_.queue.get(), buffers_.at(buffer).get(), CL_TRUE, 0,
                                   sizes_.at(buffer), bytes, 0, nullptr, nullptr),
              "clEnqueueWriteBuffer");
}

void Routines::download(size_t buffer, void* bytes) {
    cl::check(clEnqueueReadBuffer(context_.queue.get(), buffers_.at(buffer).get(), CL_TRUE, 0,
                                  sizes_.at(buffer), bytes, 0, nullptr, nullptr),
              "clEnqueueReadBuffer");
}

void Routines::run() {
    cl_command_queue queue = context_.queue.get();
    for (const std::vector<Routine>* routines : {&routines_, &write_backs_}) {
        for (const Routine& routine : *routines) {
            if (const clblast::StatusCode status = routine(&queue); status != clblast::StatusCode::kSuccess) {
                throw std::runtime_error("CLBlast returned the status " +
                                         std::to_string(static_cast<int>(status)));
            }
        }
    }
    cl::check(clFinish(queue), "clFinish");
}

cl_mem Routines::new_buffer(size_t bytes) {
    buffers_.push_back(cl::create<cl::BufferHandle>("clCreateBuffer", clCreateBuffer, context_.context.get(),
                                                    cl_mem_flags{CL_MEM_READ_WRITE}, bytes, nullptr));
    sizes_.push_back(bytes);
    return buffers_.back().get();
}

}  // namespace assay::backends::blast
