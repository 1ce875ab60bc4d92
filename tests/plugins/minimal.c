/* The backend "minimal" has only the required functions, and copies the first byte of its first tensor to its
 * last tensor. The variable ASSAY_TEST_VARIANT, read at each loading, chooses one of the variants below. */
#include <stdlib.h>

#include "assay/plugin.h"

static int is(const char* variant) {
    const char* chosen = getenv("ASSAY_TEST_VARIANT");
    return chosen != NULL && strcmp(chosen, variant) == 0;
}

static assay_status configure(void* device, const assay_call* call, void** state, assay_text* why) {
    (void)device;
    *state = (void*)call;
    if (is("rescales")) {
        call->tensors[0]->zero_point += 1;
    }
    if (is("unterminated")) {
        memset(why->text, 'x', sizeof why->text);
        return ASSAY_INVALID;
    }
    return strcmp(call->op, "Nothing") == 0 ? assay_say(why, ASSAY_INVALID, "no such operator") : ASSAY_OK;
}

static assay_status run(void* state, const assay_call* call, assay_text* why) {
    (void)state;
    const volatile char* input = call->tensors[0]->data;
    if (is("wide")) {
        if ((uintptr_t)input % 64 != 0) {
            return assay_say(why, ASSAY_ERROR, "misaligned");
        }
        (void)input[call->buffer_sizes[0] + 15];
    }
    *(char*)call->tensors[call->tensor_count - 1]->data = input[0];
    return ASSAY_OK;
}

static assay_status open_device(const assay_options* options, assay_device_info* info, void** device,
                                assay_text* why) {
    (void)options, (void)device, (void)why;
    info->alignment = is("wide") ? 64 : 48;
    info->read_allowance = 16;
    return ASSAY_OK;
}

/* The variant "own-memory" has a device that keeps the first byte of each allocation. */
static char device_memory[8];

static assay_status upload(void* state, size_t buffer, const void* bytes, assay_text* why) {
    (void)state, (void)why;
    device_memory[buffer] = *(const char*)bytes;
    return ASSAY_OK;
}

static assay_status run_on_device(void* state, const assay_call* call, assay_text* why) {
    (void)state;
    device_memory[call->buffer_count - 1] = device_memory[0];
    return call->tensors[0]->data == NULL ? ASSAY_OK : assay_say(why, ASSAY_ERROR, "got host memory");
}

static assay_status download(void* state, size_t buffer, void* bytes, assay_text* why) {
    (void)why;
    memset(bytes, device_memory[buffer], ((const assay_call*)state)->buffer_sizes[buffer]);
    return ASSAY_OK;
}

static double device_seconds(void* state) {
    (void)state;
    return 0.25;
}

__attribute__((visibility("default"))) const assay_backend* assay_plugin(void) {
    static assay_backend backend;
    backend = (assay_backend){.size = is("no-size") ? 0 : sizeof backend,
                              .abi_version = is("version") ? 99 : ASSAY_ABI_VERSION,
                              .name = is("name") ? "two words" : "minimal",
                              .configure = configure,
                              .run = is("no-run") ? NULL : run};
    if (is("wide") || is("alignment") || is("old")) {
        backend.open = open_device;
    }
    if (is("old")) {
        /* Its table ends before `open`, which must therefore go unseen. */
        backend.size = offsetof(assay_backend, open);
    }
    if (is("own-memory") || is("no-download")) {
        backend.upload = upload;
        backend.run = run_on_device;
        backend.download = is("own-memory") ? download : NULL;
        backend.device_seconds = device_seconds;
    }
    return is("null") ? NULL : &backend;
}
