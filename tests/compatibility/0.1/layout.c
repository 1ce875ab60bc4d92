/* On a 64-bit machine, this compiles only if today's headers keep the layout and the numbers of release 0.1.
 */
#include <assay/plugin_script.h>

#define VALUE(name, value) _Static_assert((name) == (value) || sizeof(void*) != 8, #name " has changed")
#define FIELD(type, field, offset, bytes) \
    VALUE(offsetof(type, field), offset); \
    VALUE(sizeof(((type*)NULL)->field), bytes)

FIELD(assay_tensor, size, 0, 8);
FIELD(assay_tensor, role, 8, 8);
FIELD(assay_tensor, type, 16, 4);
FIELD(assay_tensor, flags, 20, 4);
FIELD(assay_tensor, rank, 24, 4);
FIELD(assay_tensor, shape, 32, 64);
FIELD(assay_tensor, strides, 96, 64);
FIELD(assay_tensor, scales, 160, 8);
FIELD(assay_tensor, scale_count, 168, 8);
FIELD(assay_tensor, zero_point, 176, 4);
FIELD(assay_tensor, channel_axis, 180, 4);
FIELD(assay_tensor, buffer, 184, 8);
FIELD(assay_tensor, offset, 192, 8);
FIELD(assay_tensor, data, 200, 8);

FIELD(assay_attribute, size, 0, 8);
FIELD(assay_attribute, name, 8, 8);
FIELD(assay_attribute, text, 16, 8);
FIELD(assay_attribute, numbers, 24, 8);
FIELD(assay_attribute, count, 32, 8);
FIELD(assay_attribute, read, 40, 4);

FIELD(assay_call, size, 0, 8);
FIELD(assay_call, op, 8, 8);
FIELD(assay_call, tensors, 16, 8);
FIELD(assay_call, tensor_count, 24, 8);
FIELD(assay_call, attributes, 32, 8);
FIELD(assay_call, attribute_count, 40, 8);
FIELD(assay_call, buffer_sizes, 48, 8);
FIELD(assay_call, buffer_count, 56, 8);

FIELD(assay_text, text, 0, 1024);
VALUE(sizeof(assay_text), 1024);

FIELD(assay_options, size, 0, 8);
FIELD(assay_options, device, 8, 8);
FIELD(assay_options, threads, 16, 4);

FIELD(assay_device_info, size, 0, 8);
FIELD(assay_device_info, name, 8, 1024);
FIELD(assay_device_info, driver, 1032, 1024);
FIELD(assay_device_info, profile, 2056, 1024);
FIELD(assay_device_info, alignment, 3080, 8);
FIELD(assay_device_info, takes_strides, 3088, 4);
FIELD(assay_device_info, read_allowance, 3096, 8);

FIELD(assay_backend, size, 0, 8);
FIELD(assay_backend, abi_version, 8, 4);
FIELD(assay_backend, name, 16, 8);
FIELD(assay_backend, configure, 24, 8);
FIELD(assay_backend, run, 32, 8);
FIELD(assay_backend, release, 40, 8);
FIELD(assay_backend, open, 48, 8);
FIELD(assay_backend, close, 56, 8);
FIELD(assay_backend, name_device, 64, 8);
FIELD(assay_backend, validate, 72, 8);
FIELD(assay_backend, infer, 80, 8);
FIELD(assay_backend, upload, 88, 8);
FIELD(assay_backend, download, 96, 8);
FIELD(assay_backend, device_seconds, 104, 8);
FIELD(assay_backend, kernels, 112, 8);

FIELD(assay_script_buffer, bytes, 0, 8);
FIELD(assay_script_buffer, contents, 8, 8);
FIELD(assay_script_buffer, result, 16, 8);
VALUE(sizeof(assay_script_buffer), 24);

FIELD(assay_script_argument, kind, 0, 4);
FIELD(assay_script_argument, value, 8, 8);
FIELD(assay_script_argument, offset, 16, 8);
FIELD(assay_script_argument, bytes, 24, 8);
VALUE(sizeof(assay_script_argument), 32);

FIELD(assay_script_launch, source, 0, 8);
FIELD(assay_script_launch, options, 8, 8);
FIELD(assay_script_launch, kernel, 16, 8);
FIELD(assay_script_launch, global_size, 24, 24);
FIELD(assay_script_launch, local_size, 48, 24);
FIELD(assay_script_launch, arguments, 72, 8);
FIELD(assay_script_launch, argument_count, 80, 8);
VALUE(sizeof(assay_script_launch), 88);

FIELD(assay_scripts, size, 0, 8);
FIELD(assay_scripts, properties, 8, 8);
FIELD(assay_scripts, run, 16, 8);

VALUE(ASSAY_ABI_VERSION, 1);
VALUE(ASSAY_MAX_RANK, 8);
VALUE(ASSAY_UNKNOWN_RANK, -1);
VALUE(ASSAY_OK, 0);
VALUE(ASSAY_UNSUPPORTED, 1);
VALUE(ASSAY_INVALID, 2);
VALUE(ASSAY_ERROR, 3);
VALUE(ASSAY_F32, 1);
VALUE(ASSAY_F16, 2);
VALUE(ASSAY_QASYMM8, 3);
VALUE(ASSAY_QASYMM8_SIGNED, 4);
VALUE(ASSAY_QSYMM8_PER_CHANNEL, 5);
VALUE(ASSAY_U8, 6);
VALUE(ASSAY_S8, 7);
VALUE(ASSAY_S16, 8);
VALUE(ASSAY_S32, 9);
VALUE(ASSAY_OUTPUT, 1);
VALUE(ASSAY_CONSTANT, 2);
VALUE(ASSAY_WHOLE_BUFFER, 0);
VALUE(ASSAY_BUFFER_PART, 1);
VALUE(ASSAY_LOCAL_MEMORY, 2);
VALUE(ASSAY_UINT, 3);
