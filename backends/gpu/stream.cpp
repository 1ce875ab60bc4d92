#include "assay/backends/gpu/stream.hpp"

namespace assay::backends::gpu {
namespace {

Spans spans_of(const View& view) {
    if (view.strides.back() == 0) {
        return Spans::repeated;
    }
    const auto is_aligned = [](int64_t elements) { return elements % 4 == 0; };
    const bool is_whole = view.strides.back() == 1 && is_aligned(view.shape.back()) &&
                          is_aligned(view.offset) &&
                          std::all_of(view.strides.begin(), view.strides.end() - 1, is_aligned);
    return is_whole ? Spans::whole : Spans::any;
}

void lengthen_groups(const Limits& limits, Kernel& kernel, int64_t items, int64_t spans) {
    constexpr int wide_group = 256;
    constexpr int64_t groups_to_fill_a_gpu = 1024;
    if (limits.heavy_group_size >= wide_group) {
        kernel.group_size = std::max(kernel.group_size, wide_group);
    }
    kernel.turns = divide_up(limits.stream_elements, 4 * spans * kernel.group_size);
    while (!limits.all_is_large && kernel.turns > 1 &&
           items / (kernel.turns * kernel.group_size) < groups_to_fill_a_gpu) {
        kernel.turns /= 2;
    }
}

}  // namespace

bool is_large(const Job& job, int64_t elements) {
    return job.limits().all_is_large || elements >= 1 << 22;
}

void launch_stream(Job& job, Kernel kernel, int64_t items, int64_t spans) {
    if (is_large(job, 4 * spans * items)) {
        // Without a branch at each load, a GPU asks for all of them at once.
        for (TensorArgument& tensor : kernel.tensors) {
            tensor.spans = tensor.is_indexed ? Spans::any : spans_of(tensor.view);
        }
        if (job.limits().stream_elements > 0) {
            lengthen_groups(job.limits(), kernel, items, spans);
        }
    }
    const int64_t groups = divide_up(items, kernel.group_size * kernel.turns);
    job.launch(std::move(kernel), groups);
}

}  // namespace assay::backends::gpu
