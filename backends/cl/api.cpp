#include "assay/backends/cl/api.hpp"

#include <stdexcept>

namespace assay::backends::cl {
namespace {

/// Names the errors that a sound program can meet.
const char* meaning(cl_int status) {
    switch (status) {
        case CL_DEVICE_NOT_AVAILABLE: return " (CL_DEVICE_NOT_AVAILABLE)";
        case CL_COMPILER_NOT_AVAILABLE: return " (CL_COMPILER_NOT_AVAILABLE)";
        case CL_MEM_OBJECT_ALLOCATION_FAILURE: return " (CL_MEM_OBJECT_ALLOCATION_FAILURE)";
        case CL_OUT_OF_RESOURCES: return " (CL_OUT_OF_RESOURCES)";
        case CL_OUT_OF_HOST_MEMORY: return " (CL_OUT_OF_HOST_MEMORY)";
        case CL_INVALID_WORK_GROUP_SIZE: return " (CL_INVALID_WORK_GROUP_SIZE)";
        default: return "";
    }
}

}  // namespace

void check(cl_int status, const char* function) {
    if (status != CL_SUCCESS) {
        throw std::runtime_error(std::string(function) + " failed with error " + std::to_string(status) +
                                 meaning(status));
    }
}

}  // namespace assay::backends::cl
