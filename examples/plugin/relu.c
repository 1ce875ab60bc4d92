/* A first backend: relu and leaky_relu in F32. */
#include <assay/plugin.h>

static assay_status configure(void* device, const assay_call* call, void** state, assay_text* why) {
    (void)device, (void)state;
    if (strcmp(call->op, "ActivationLayer") != 0) {
        return assay_say(why, ASSAY_UNSUPPORTED, "ActivationLayer only");
    }
    const assay_tensor* input = assay_find_tensor(call, "input");
    const assay_tensor* output = assay_find_tensor(call, "output");
    const char* function = assay_read_attribute(call, "activation")->text;
    if (input->type != ASSAY_F32 || (strcmp(function, "relu") != 0 && strcmp(function, "leaky_relu") != 0)) {
        return assay_say(why, ASSAY_UNSUPPORTED, "relu and leaky_relu in F32 only");
    }
    if (output->type != input->type || output->rank != input->rank ||
        memcmp(output->shape, input->shape, (size_t)input->rank * sizeof input->shape[0]) != 0) {
        return assay_say(why, ASSAY_INVALID, "the output must have the type and shape of the input");
    }
    return ASSAY_OK;
}

static assay_status run(void* state, const assay_call* call, assay_text* why) {
    (void)state, (void)why;
    const assay_tensor* input = assay_find_tensor(call, "input");
    int64_t count = 1;
    for (int axis = 0; axis < input->rank; ++axis) {
        count *= input->shape[axis];
    }
    const int leaks = strcmp(assay_read_attribute(call, "activation")->text, "leaky_relu") == 0;
    const float slope = (float)assay_read_attribute(call, "a")->numbers[0];

    const float* x = input->data;
    float* y = assay_find_tensor(call, "output")->data;
    for (int64_t i = 0; i < count; ++i) {
        const float below_zero = leaks ? slope * x[i] : 0;
        y[i] = x[i] < 0 ? below_zero : x[i];
    }
    return ASSAY_OK;
}

const assay_backend* assay_plugin(void) {
    static const assay_backend backend = {
        .size = sizeof backend,
        .abi_version = ASSAY_ABI_VERSION,
        .name = "relu",
        .configure = configure,
        .run = run,
    };
    return &backend;
}
