// A plug-in whose only operator, Reshape, is clEnqueueCopyBuffer: the baseline of kernels that wait for
// memory.
#include "assay/backends/cl/devices.hpp"

namespace assay::backends::cl {
namespace {

class Copy final : public plugin::DeviceOperation {
public:
    Copy(cl_context context, cl_command_queue queue, const Call& call)
        : queue_(queue),
          sizes_(call.buffer_sizes().begin(), call.buffer_sizes().end()),
          input_(call.tensor("input")),
          output_(call.tensor("output")) {
        for (const size_t bytes : sizes_) {
            buffers_.push_back(create<BufferHandle>("clCreateBuffer", clCreateBuffer, context,
                                                    cl_mem_flags{CL_MEM_READ_WRITE}, bytes, nullptr));
        }
    }

    void upload(size_t buffer, const void* bytes) override {
        check(
            clEnqueueWriteBuffer(queue_, at(buffer), CL_TRUE, 0, sizes_[buffer], bytes, 0, nullptr, nullptr),
            "clEnqueueWriteBuffer");
    }

    void download(size_t buffer, void* bytes) override {
        check(clEnqueueReadBuffer(queue_, at(buffer), CL_TRUE, 0, sizes_[buffer], bytes, 0, nullptr, nullptr),
              "clEnqueueReadBuffer");
    }

    void run() override {
        cl_event event = nullptr;
        check(
            clEnqueueCopyBuffer(queue_, at(input_.buffer()), at(output_.buffer()), input_.offset(),
                                output_.offset(), input_.count() * input_.element_size(), 0, nullptr, &event),
            "clEnqueueCopyBuffer");
        event_.reset(event);
        check(clFinish(queue_), "clFinish");
    }

    double device_seconds() override { return seconds_of(event_); }

private:
    cl_mem at(size_t buffer) const { return buffers_.at(buffer).get(); }

    cl_command_queue queue_;
    std::vector<size_t> sizes_;
    Tensor input_;
    Tensor output_;
    std::vector<BufferHandle> buffers_;
    EventHandle event_;
};

class Device {
public:
    Device(const assay_options& options, assay_device_info& info) {
        const Devices devices = find_devices();
        const size_t chosen = devices.choose(options.device);
        const Place& place = devices.places[chosen];
        context_ = create<ContextHandle>("clCreateContext", clCreateContext, nullptr, 1U, &place.device,
                                         nullptr, nullptr);
        queue_ = create<QueueHandle>("clCreateCommandQueue", clCreateCommandQueue, context_.get(),
                                     place.device, cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE});
        assay_set_text(&info.name, devices.candidates[chosen].name.c_str());
        assay_set_text(&info.driver, driver_of(place).c_str());
        assay_set_text(&info.profile, "opencl");
    }

    std::unique_ptr<plugin::DeviceOperation> configure(const Call& call) {
        if (call.op() != "Reshape" || call.tensor("input").buffer() == call.tensor("output").buffer()) {
            throw plugin::Unsupported("only Reshape into another buffer is a copy");
        }
        // Both tensors are dense, so the new shape moves no byte.
        call.integers("shape");
        return std::make_unique<Copy>(context_.get(), queue_.get(), call);
    }

private:
    ContextHandle context_;
    QueueHandle queue_;
};

}  // namespace
}  // namespace assay::backends::cl

const assay_backend* assay_plugin() {
    return assay::plugin::backend_of<assay::backends::cl::Device>("copy");
}
