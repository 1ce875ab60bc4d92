#include "assay/backends/cl/script.hpp"

#include <CL/cl_ext.h>

namespace assay::backends::cl {
namespace {

class Run {
public:
    Run(Context& context, const gpu::Script& script) : context_(context) {
        for (const assay_script_buffer& buffer : script.buffers) {
            buffers_.push_back(context.allocate(buffer.bytes));
            if (buffer.contents != nullptr) {
                context.write(buffers_.back(), buffer.bytes, buffer.contents);
            }
        }
    }
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    /// A launch that failed may leave earlier ones running.
    ~Run() { clFinish(context_.queue()); }

    void launch(const assay_script_launch& launch) {
        cl_kernel kernel = kernels_
                               .emplace_back(create<KernelHandle>(
                                   "clCreateKernel", clCreateKernel,
                                   context_.program(launch.source, launch.options), launch.kernel))
                               .get();
        for (cl_uint position = 0; position < launch.argument_count; ++position) {
            check(set_argument(kernel, position, launch.arguments[position]), "clSetKernelArg");
        }
        try {
            events_.push_back(
                context_.launch(kernel, std::to_array(launch.global_size), std::to_array(launch.local_size)));
        } catch (const std::runtime_error&) {
            check_local_memory(kernel);
            throw;
        }
    }

    void finish(const gpu::Script& script) const {
        context_.finish(events_);
        for (size_t index = 0; index < buffers_.size(); ++index) {
            if (const assay_script_buffer& buffer = script.buffers[index]; buffer.result != nullptr) {
                context_.read(buffers_[index], buffer.bytes, buffer.result);
            }
        }
    }

private:
    /// A driver may add some of its own to what a kernel declares. Only a refusal is a reason to ask: rusticl
    /// 22.3 states twice what it needs, and runs the kernel.
    void check_local_memory(cl_kernel kernel) const {
        const auto needed =
            query<cl_ulong>("clGetKernelWorkGroupInfo", clGetKernelWorkGroupInfo, kernel, context_.device(),
                            cl_kernel_work_group_info{CL_KERNEL_LOCAL_MEM_SIZE});
        if (needed > device_info<cl_ulong>(context_.device(), CL_DEVICE_LOCAL_MEM_SIZE)) {
            throw plugin::Unsupported(
                "the driver needs " + std::to_string(needed) +
                " bytes of local memory for this kernel, which the device does not have");
        }
    }

    cl_int set_argument(cl_kernel kernel, cl_uint position, const assay_script_argument& argument) {
        if (argument.kind == ASSAY_LOCAL_MEMORY) {
            return clSetKernelArg(kernel, position, argument.bytes, nullptr);
        }
        if (argument.kind == ASSAY_UINT) {
            const auto number = static_cast<cl_uint>(argument.value);
            return clSetKernelArg(kernel, position, sizeof number, &number);
        }
        cl_mem buffer = buffers_.at(argument.value).get();
        if (argument.kind == ASSAY_BUFFER_PART) {
            const cl_buffer_region region{argument.offset, argument.bytes};
            buffer = parts_
                         .emplace_back(create<BufferHandle>(
                             "clCreateSubBuffer", clCreateSubBuffer, buffer, cl_mem_flags{CL_MEM_READ_WRITE},
                             cl_buffer_create_type{CL_BUFFER_CREATE_TYPE_REGION}, &region))
                         .get();
        }
        return clSetKernelArg(kernel, position, sizeof(cl_mem), &buffer);
    }

    Context& context_;
    std::vector<BufferHandle> buffers_;
    std::vector<BufferHandle> parts_;
    std::vector<KernelHandle> kernels_;
    std::vector<EventHandle> events_;
};

}  // namespace

gpu::Properties properties_of(const Place& place) {
    gpu::Properties all{{"CL_PLATFORM_NAME", platform_text(place.platform, CL_PLATFORM_NAME)},
                        {"CL_PLATFORM_VERSION", platform_text(place.platform, CL_PLATFORM_VERSION)}};
    const auto add = [&](const char* name, cl_device_info what, auto type) {
        const auto value = device_info<decltype(type)>(place.device, what);
        if constexpr (std::is_integral_v<decltype(type)>) {
            all.emplace_back(name, std::to_string(value));
        } else {
            all.emplace_back(name, value);
        }
    };
    add("CL_DEVICE_NAME", CL_DEVICE_NAME, std::string());
    add("CL_DEVICE_VENDOR", CL_DEVICE_VENDOR, std::string());
    add("CL_DEVICE_VERSION", CL_DEVICE_VERSION, std::string());
    add("CL_DRIVER_VERSION", CL_DRIVER_VERSION, std::string());
    add("CL_DEVICE_OPENCL_C_VERSION", CL_DEVICE_OPENCL_C_VERSION, std::string());
    add("CL_DEVICE_PROFILE", CL_DEVICE_PROFILE, std::string());
    add("CL_DEVICE_EXTENSIONS", CL_DEVICE_EXTENSIONS, std::string());
    const bool has_half = all.back().second.find("cl_khr_fp16") != std::string::npos;
    add("CL_DEVICE_SINGLE_FP_CONFIG", CL_DEVICE_SINGLE_FP_CONFIG, cl_device_fp_config());
    add("CL_DEVICE_MAX_WORK_GROUP_SIZE", CL_DEVICE_MAX_WORK_GROUP_SIZE, size_t());
    add("CL_DEVICE_LOCAL_MEM_SIZE", CL_DEVICE_LOCAL_MEM_SIZE, cl_ulong());
    add("CL_DEVICE_MAX_MEM_ALLOC_SIZE", CL_DEVICE_MAX_MEM_ALLOC_SIZE, cl_ulong());
    add("CL_DEVICE_MEM_BASE_ADDR_ALIGN", CL_DEVICE_MEM_BASE_ADDR_ALIGN, cl_uint());
    const std::vector<size_t> sizes = item_sizes_of(place.device);
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
        all.emplace_back("CL_DEVICE_MAX_WORK_ITEM_SIZES[" + std::to_string(axis) + "]",
                         std::to_string(sizes[axis]));
    }
    // A driver that lists the extension but cannot answer must not cost the other cases.
    if (cl_device_fp_config half = 0;
        has_half &&
        clGetDeviceInfo(place.device, CL_DEVICE_HALF_FP_CONFIG, sizeof half, &half, nullptr) == CL_SUCCESS) {
        all.emplace_back("CL_DEVICE_HALF_FP_CONFIG", std::to_string(half));
    }
    return all;
}

void run_script(Context& context, const gpu::Script& script) {
    try {
        Run run(context, script);
        for (const assay_script_launch& launch : script.launches) {
            run.launch(launch);
        }
        run.finish(script);
    } catch (const AllocationFailure& failure) {
        throw plugin::Unsupported(failure.what());
    }
}

}  // namespace assay::backends::cl
