/* A backend that computes nothing, and reads one byte beside its first tensor: the byte before it on the
 * device "front", and otherwise the byte after it. The audit runs it in an ordinary worker. */
#include "assay/plugin.h"

static int reads_in_front;

static assay_status open_device(const assay_options* options, assay_device_info* info, void** device,
                                assay_text* why) {
    (void)device, (void)why;
    reads_in_front = strcmp(options->device, "front") == 0;
    info->takes_strides = 1;
    return ASSAY_OK;
}

static assay_status configure(void* device, const assay_call* call, void** state, assay_text* why) {
    (void)device, (void)state, (void)why;
    for (size_t i = 0; i < call->attribute_count; ++i) {
        call->attributes[i]->read = 1;
    }
    return ASSAY_OK;
}

/* The audit sends only tensors that fill their allocations. */
static assay_status run(void* state, const assay_call* call, assay_text* why) {
    (void)state, (void)why;
    const assay_tensor* input = call->tensors[0];
    const volatile char* first = input->data;
    (void)*(reads_in_front ? first - 1 : first + call->buffer_sizes[input->buffer]);
    return ASSAY_OK;
}

const assay_backend* assay_plugin(void) {
    static const assay_backend backend = {.size = sizeof backend,
                                          .abi_version = ASSAY_ABI_VERSION,
                                          .name = "stray_read",
                                          .configure = configure,
                                          .run = run,
                                          .open = open_device,
                                          .knows = "BF16"};
    return &backend;
}
