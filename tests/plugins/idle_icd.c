/* An OpenCL driver that loads and gives no device. ASSAY_TEST_VARIANT says how: "no-platform", "no-device" or
 * "failing". */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <stdlib.h>
#include <string.h>

static int is(const char* variant) {
    const char* chosen = getenv("ASSAY_TEST_VARIANT");
    return chosen != NULL && strcmp(chosen, variant) == 0;
}

static cl_int describe(cl_platform_id platform, cl_platform_info what, size_t size, void* value,
                       size_t* needed) {
    (void)platform;
    const char* text = what == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd" : "Idle";
    if (needed != NULL) {
        *needed = strlen(text) + 1;
    }
    if (value != NULL && size > strlen(text)) {
        memcpy(value, text, strlen(text) + 1);
    }
    return CL_SUCCESS;
}

static cl_int list_devices(cl_platform_id platform, cl_device_type type, cl_uint size, cl_device_id* devices,
                           cl_uint* count) {
    (void)platform, (void)type, (void)size, (void)devices;
    *count = 0;
    return is("failing") ? CL_OUT_OF_RESOURCES : CL_DEVICE_NOT_FOUND;
}

static cl_int list_platforms(cl_uint size, cl_platform_id* platforms, cl_uint* count) {
    static const cl_icd_dispatch functions = {.clGetPlatformInfo = describe, .clGetDeviceIDs = list_devices};
    static const cl_icd_dispatch* platform = &functions;
    if (is("no-platform")) {
        return CL_PLATFORM_NOT_FOUND_KHR;
    }
    if (count != NULL) {
        *count = 1;
    }
    if (size > 0) {
        platforms[0] = (cl_platform_id)&platform;
    }
    return CL_SUCCESS;
}

__attribute__((visibility("default"))) void* clGetExtensionFunctionAddress(const char* name) {
    if (strcmp(name, "clGetPlatformInfo") == 0) {
        return __extension__(void*) describe;
    }
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? __extension__(void*) list_platforms : NULL;
}
