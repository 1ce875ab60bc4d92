// OpenCL's C interface, with errors as exceptions and objects that release themselves.
#pragma once

#include <CL/cl.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace assay::backends::cl {

/// The driver has no memory for a buffer, which OpenCL allows at any size.
struct AllocationFailure : std::runtime_error {
    using runtime_error::runtime_error;
};

/// Throws unless `status`, which `function` returned, is CL_SUCCESS.
void check(cl_int status, const char* function);

template <auto release>
struct Releaser {
    void operator()(auto* object) const { release(object); }
};

template <class Handle, auto release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<release>>;

using ContextHandle = Owned<cl_context, clReleaseContext>;
using QueueHandle = Owned<cl_command_queue, clReleaseCommandQueue>;
using ProgramHandle = Owned<cl_program, clReleaseProgram>;
using KernelHandle = Owned<cl_kernel, clReleaseKernel>;
using BufferHandle = Owned<cl_mem, clReleaseMemObject>;
using EventHandle = Owned<cl_event, clReleaseEvent>;

/// Calls a clCreate function, whose last parameter is its status.
template <class Handle>
Handle create(const char* name, auto function, auto... arguments) {
    cl_int status = CL_SUCCESS;
    Handle object(function(arguments..., &status));
    check(status, name);
    return object;
}

/// Calls a clGet...Info function, whose last three parameters describe the answer.
template <class T>
T query(const char* name, auto function, auto... arguments) {
    T answer{};
    if constexpr (std::is_same_v<T, std::string>) {
        size_t size = 0;
        check(function(arguments..., 0, nullptr, &size), name);
        answer.resize(size + 1);
        check(function(arguments..., answer.size(), answer.data(), nullptr), name);
        answer.resize(answer.find('\0'));
    } else {
        check(function(arguments..., sizeof answer, &answer, nullptr), name);
    }
    return answer;
}

/// How long a finished command ran on the device. Its queue must have profiling.
double seconds_of(const EventHandle& event);

template <class T>
T device_info(cl_device_id device, cl_device_info what) {
    return query<T>("clGetDeviceInfo", clGetDeviceInfo, device, what);
}

}  // namespace assay::backends::cl
