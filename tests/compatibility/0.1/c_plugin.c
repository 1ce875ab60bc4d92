/* A backend that is built with the plugin.h of release 0.1, and has every function of its table: F32 relu and
 * leaky_relu, with strides and memory of its own. The device "flawed" is wrong in rows of 7, and aborts in
 * rows of 9. */
#include <assay/plugin.h>
#include <stdlib.h>

enum { most_buffers = 2 };

typedef struct operation {
    int is_flawed;
    const size_t* sizes;
    char* buffers[most_buffers];
} operation;

static assay_status name_device(size_t index, assay_text* name) {
    return assay_say(name, index < 2 ? ASSAY_OK : ASSAY_UNSUPPORTED, index == 0 ? "sound" : "flawed");
}

static assay_status open_device(const assay_options* options, assay_device_info* info, void** device,
                                assay_text* why) {
    int* is_flawed = malloc(sizeof *is_flawed);
    if (is_flawed == NULL) {
        return assay_say(why, ASSAY_ERROR, "no memory");
    }
    *is_flawed = strcmp(options->device, "flawed") == 0;
    *device = is_flawed;
    (void)snprintf(info->driver.text, sizeof info->driver.text, "threads=%u", options->threads);
    assay_set_text(&info->profile, "arm");
    info->alignment = 16;
    info->takes_strides = 1;
    return name_device((size_t)*is_flawed, &info->name);
}

static assay_status check_input(const assay_call* call, assay_text* why) {
    if (strcmp(call->op, "ActivationLayer") != 0 || assay_find_tensor(call, "input")->type != ASSAY_F32) {
        return assay_say(why, ASSAY_UNSUPPORTED, "F32 activations only");
    }
    const char* function = assay_read_attribute(call, "activation")->text;
    const int is_known = strcmp(function, "relu") == 0 || strcmp(function, "leaky_relu") == 0;
    return is_known ? ASSAY_OK : assay_say(why, ASSAY_UNSUPPORTED, "relu and leaky_relu only");
}

static assay_status validate(void* device, const assay_call* call, assay_text* why) {
    (void)device;
    const assay_status status = check_input(call, why);
    if (status != ASSAY_OK) {
        return status;
    }
    const assay_tensor* input = assay_find_tensor(call, "input");
    const assay_tensor* output = assay_find_tensor(call, "output");
    const int is_alike = output->type == input->type && output->rank == input->rank &&
                         memcmp(output->shape, input->shape, (size_t)input->rank * sizeof(int64_t)) == 0;
    return is_alike ? ASSAY_OK : assay_say(why, ASSAY_INVALID, "the output is not like the input");
}

static assay_status infer(void* device, const assay_call* call, assay_text* why) {
    (void)device;
    const assay_status status = check_input(call, why);
    if (status == ASSAY_OK) {
        const assay_tensor* input = assay_find_tensor(call, "input");
        assay_tensor* output = assay_find_tensor(call, "output");
        output->rank = input->rank;
        int64_t stride = 1;
        for (int axis = input->rank - 1; axis >= 0; stride *= input->shape[axis--]) {
            output->shape[axis] = input->shape[axis];
            output->strides[axis] = stride;
        }
    }
    return status;
}

static void release(void* state) {
    for (int i = 0; i < most_buffers; ++i) {
        free(((operation*)state)->buffers[i]);
    }
    free(state);
}

static assay_status configure(void* device, const assay_call* call, void** state, assay_text* why) {
    const assay_status status = validate(device, call, why);
    if (status != ASSAY_OK) {
        return status;
    }
    operation* made = call->buffer_count <= most_buffers ? calloc(1, sizeof *made) : NULL;
    if (made == NULL) {
        return assay_say(why, ASSAY_ERROR, "no room for the buffers");
    }
    made->is_flawed = *(int*)device;
    made->sizes = call->buffer_sizes;
    *state = made;
    return ASSAY_OK;
}

static assay_status upload(void* state, size_t buffer, const void* bytes, assay_text* why) {
    operation* own = state;
    free(own->buffers[buffer]);
    own->buffers[buffer] = malloc(own->sizes[buffer]);
    if (own->buffers[buffer] == NULL) {
        return assay_say(why, ASSAY_ERROR, "no memory");
    }
    memcpy(own->buffers[buffer], bytes, own->sizes[buffer]);
    return ASSAY_OK;
}

static assay_status download(void* state, size_t buffer, void* bytes, assay_text* why) {
    (void)why;
    const operation* own = state;
    memcpy(bytes, own->buffers[buffer], own->sizes[buffer]);
    return ASSAY_OK;
}

static float* element(const operation* own, const assay_tensor* tensor, int64_t index) {
    float* at = (float*)(own->buffers[tensor->buffer] + tensor->offset);
    for (int axis = tensor->rank - 1; axis >= 0; index /= tensor->shape[axis--]) {
        at += index % tensor->shape[axis] * tensor->strides[axis];
    }
    return at;
}

static assay_status run(void* state, const assay_call* call, assay_text* why) {
    (void)why;
    const operation* own = state;
    const assay_tensor* input = assay_find_tensor(call, "input");
    const assay_tensor* output = assay_find_tensor(call, "output");
    const int leaks = strcmp(assay_read_attribute(call, "activation")->text, "leaky_relu") == 0;
    const float slope = (float)assay_read_attribute(call, "a")->numbers[0];
    const int64_t flaw = own->is_flawed && input->rank > 0 ? input->shape[input->rank - 1] : 0;
    if (flaw == 9) {
        (void)fputs("a row of 9\n", stderr);
        abort();
    }
    int64_t count = 1;
    for (int axis = 0; axis < input->rank; ++axis) {
        count *= input->shape[axis];
    }
    for (int64_t i = 0; i < count; ++i) {
        const float x = *element(own, input, i);
        const float below_zero = leaks ? slope * x : 0;
        *element(own, output, i) = flaw == 7 && i == 6 ? -1 : x < 0 ? below_zero : x;
    }
    return ASSAY_OK;
}

static double device_seconds(void* state) {
    (void)state;
    return 0.25;
}

static void kernels(void* state, assay_kernel_sink sink, void* context) {
    (void)state;
    static const size_t sizes[3] = {1, 1, 1};
    sink(context, "relu", "y = max(x, 0)", "-O2", sizes, sizes);
}

const assay_backend* assay_plugin(void) {
    static const assay_backend backend = {
        .size = sizeof backend,
        .abi_version = ASSAY_ABI_VERSION,
        .name = "frozen",
        .configure = configure,
        .run = run,
        .release = release,
        .open = open_device,
        .close = free,
        .name_device = name_device,
        .validate = validate,
        .infer = infer,
        .upload = upload,
        .download = download,
        .device_seconds = device_seconds,
        .kernels = kernels,
    };
    return &backend;
}
