#include "assay/backends/neon/copy.hpp"

#include "assay/backends/neon/vector/lanes.hpp"

namespace assay::neon {
namespace {

using plugin::Tensor;

/// Sends the bytes of elements of the size of T through `function`, a vector at a time.
template <class T, class Function>
OperationPtr transfer(Context& context, const Loops& loops, const Tensor& input, const Tensor& output,
                      const Function& function) {
    const auto body = [=](const Block& block) {
        constexpr int lanes = sizeof(Bytes) / sizeof(T);
        const Function local = function;
        const T* from = input.data<T>() + block.offset(0);
        T* to = output.data<T>() + block.offset(1);
        const int64_t from_stride = block.stride(0);
        const int64_t to_stride = block.stride(1);
        Staging<T, lanes> staging;
        for (int64_t i = 0, count = block.count; i < count; i += lanes) {
            const Bytes result =
                local(load_bytes(staging.source(from + i * from_stride, from_stride, count - i)));
            staging.write(to + i * to_stride, to_stride, count - i, [&](T* at) { store_bytes(at, result); });
        }
    };
    return operation_of([&context, loops, body] { for_each_block(context.pool, loops, std::cref(body)); });
}

}  // namespace

OperationPtr copy(Context& context, const Loops& loops, const Tensor& input, const Tensor& output) {
    const auto same = [](Bytes bytes) { return bytes; };
    switch (input.element_size()) {
        case 1: return transfer<uint8_t>(context, loops, input, output, same);
        case 2: return transfer<uint16_t>(context, loops, input, output, same);
        default: return transfer<uint32_t>(context, loops, input, output, same);
    }
}

OperationPtr look_up(Context& context, const std::array<uint8_t, 256>& table, const Tensor& input,
                     const Tensor& output) {
    const std::array quarters{vld1q_u8_x4(table.data()), vld1q_u8_x4(&table[64]), vld1q_u8_x4(&table[128]),
                              vld1q_u8_x4(&table[192])};
    // One instruction reaches 64 entries, and leaves alone each lane whose index is beyond them.
    const auto entry = [quarters](Bytes index) {
        Bytes found = vqtbl4q_u8(quarters[0], index);
        found = vqtbx4q_u8(found, quarters[1], index - 64);
        found = vqtbx4q_u8(found, quarters[2], index - 128);
        return vqtbx4q_u8(found, quarters[3], index - 192);
    };
    return transfer<uint8_t>(context, Loops::over(output.shape(), {input, output}), input, output, entry);
}

}  // namespace assay::neon
