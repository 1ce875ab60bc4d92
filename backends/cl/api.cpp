#include "assay/backends/cl/api.hpp"

#include <map>
#include <stdexcept>

namespace assay::backends::cl {
namespace {

#define NAMED(error) \
    { error, #error }

/// The errors of the functions that assay calls.
const std::map<cl_int, const char*> error_names{
    NAMED(CL_DEVICE_NOT_FOUND),
    NAMED(CL_DEVICE_NOT_AVAILABLE),
    NAMED(CL_COMPILER_NOT_AVAILABLE),
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAMED(CL_OUT_OF_RESOURCES),
    NAMED(CL_OUT_OF_HOST_MEMORY),
    NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
    NAMED(CL_MEM_COPY_OVERLAP),
    NAMED(CL_BUILD_PROGRAM_FAILURE),
    NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAMED(CL_INVALID_VALUE),
    NAMED(CL_INVALID_DEVICE_TYPE),
    NAMED(CL_INVALID_PLATFORM),
    NAMED(CL_INVALID_DEVICE),
    NAMED(CL_INVALID_CONTEXT),
    NAMED(CL_INVALID_QUEUE_PROPERTIES),
    NAMED(CL_INVALID_COMMAND_QUEUE),
    NAMED(CL_INVALID_MEM_OBJECT),
    NAMED(CL_INVALID_BUILD_OPTIONS),
    NAMED(CL_INVALID_PROGRAM),
    NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
    NAMED(CL_INVALID_KERNEL_NAME),
    NAMED(CL_INVALID_KERNEL_DEFINITION),
    NAMED(CL_INVALID_KERNEL),
    NAMED(CL_INVALID_ARG_INDEX),
    NAMED(CL_INVALID_ARG_VALUE),
    NAMED(CL_INVALID_ARG_SIZE),
    NAMED(CL_INVALID_KERNEL_ARGS),
    NAMED(CL_INVALID_WORK_DIMENSION),
    NAMED(CL_INVALID_WORK_GROUP_SIZE),
    NAMED(CL_INVALID_WORK_ITEM_SIZE),
    NAMED(CL_INVALID_GLOBAL_OFFSET),
    NAMED(CL_INVALID_EVENT_WAIT_LIST),
    NAMED(CL_INVALID_EVENT),
    NAMED(CL_INVALID_OPERATION),
    NAMED(CL_INVALID_BUFFER_SIZE),
    NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
    NAMED(CL_INVALID_PROPERTY),
};

}  // namespace

void check(cl_int status, const char* function) {
    if (status != CL_SUCCESS) {
        const auto name = error_names.find(status);
        const std::string text = std::string(function) + " failed with error " + std::to_string(status) +
                                 (name != error_names.end() ? std::string(" (") + name->second + ")" : "");
        if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE) {
            throw AllocationFailure(text);
        }
        throw std::runtime_error(text);
    }
}

double seconds_of(const EventHandle& event) {
    const auto nanoseconds = [&](cl_profiling_info moment) {
        return query<cl_ulong>("clGetEventProfilingInfo", clGetEventProfilingInfo, event.get(), moment);
    };
    return 1e-9 * static_cast<double>(nanoseconds(CL_PROFILING_COMMAND_END) -
                                      nanoseconds(CL_PROFILING_COMMAND_START));
}

}  // namespace assay::backends::cl
