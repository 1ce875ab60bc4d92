#include "assay/backends/cl/operation.hpp"

namespace assay::backends::cl {
namespace {

class Operation final : public plugin::DeviceOperation {
public:
    Operation(Context& context, gpu::Job job) : context_(context), job_(std::move(job)) {
        for (const gpu::BufferPlan& plan : job_.buffers()) {
            buffers_.push_back(context.allocate(plan.bytes));
            if (!plan.contents.empty()) {
                upload(buffers_.size() - 1, plan.contents.data());
            }
        }
        for (const gpu::Launch& launch : job_.launches()) {
            const Program& program = context.program(launch.kernel);
            steps_.push_back({&launch, &program,
                              create<KernelHandle>("clCreateKernel", clCreateKernel, program.handle.get(),
                                                   launch.kernel.name.c_str())});
            set_arguments(steps_.back().kernel.get(), launch.kernel);
            if (launch.kernel.group_size > program.group_size) {
                try_one_group(steps_.back());
            }
        }
    }

    void upload(size_t buffer, const void* bytes) override {
        context_.write(buffers_.at(buffer), job_.buffers().at(buffer).bytes, bytes);
    }

    void download(size_t buffer, void* bytes) override {
        context_.read(buffers_.at(buffer), job_.buffers().at(buffer).bytes, bytes);
    }

    void run() override {
        events_.clear();
        for (const Step& step : steps_) {
            const auto group_size = static_cast<size_t>(step.launch->kernel.group_size);
            const size_t items = static_cast<size_t>(step.launch->groups) * group_size;
            events_.push_back(context_.launch(step.kernel.get(), {items, 1, 1}, {group_size, 1, 1}));
        }
        context_.finish(events_);
    }

    double device_seconds() override {
        double total = 0;
        for (const EventHandle& event : events_) {
            total += seconds_of(event);
        }
        return total > 0 ? total : -1;
    }

    std::vector<plugin::KernelLaunch> kernels() const override {
        std::vector<plugin::KernelLaunch> launches(steps_.size());
        std::ranges::transform(steps_, launches.begin(),
                               [](const Step& step) { return step.launch->describe(step.program->source); });
        return launches;
    }

private:
    struct Step {
        const gpu::Launch* launch;
        const Program* program;
        KernelHandle kernel;
    };

    /// A refusal skips the case now, and would fail it in `run`. The tensors are uploaded later.
    void try_one_group(const Step& step) const {
        const Range group{static_cast<size_t>(step.launch->kernel.group_size), 1, 1};
        context_.launch(step.kernel.get(), group, group);
        context_.finish({});
    }

    void set_arguments(cl_kernel handle, const gpu::Kernel& kernel) const {
        cl_uint position = 0;
        const auto set = [&](const auto& value) {
            // NOLINTNEXTLINE(bugprone-sizeof-expression): a buffer is passed as its handle, a pointer.
            check(clSetKernelArg(handle, position++, sizeof value, &value), "clSetKernelArg");
        };
        for (const gpu::TensorArgument& tensor : kernel.tensors) {
            set(buffers_.at(tensor.view.buffer).get());
        }
        for (const gpu::ValueArgument& argument : kernel.values) {
            std::visit(set, argument.value);
        }
    }

    const Context& context_;
    gpu::Job job_;
    std::vector<BufferHandle> buffers_;
    std::vector<Step> steps_;
    std::vector<EventHandle> events_;
};

}  // namespace

std::unique_ptr<plugin::DeviceOperation> make_operation(Context& context, gpu::Job job) {
    return std::make_unique<Operation>(context, std::move(job));
}

}  // namespace assay::backends::cl
