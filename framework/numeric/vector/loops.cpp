#include "assay/framework/numeric/vector/loops.hpp"

#include <cstdlib>

namespace assay {

extern const VectorLoops portable_loops;
extern const VectorLoops avx2_loops;

std::vector<const VectorLoops*> usable_vector_loops() {
    std::vector<const VectorLoops*> usable{&portable_loops};
#ifdef __x86_64__
    // Tensors may be made before main, and so before the compiler's run-time library has asked the processor.
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        usable.push_back(&avx2_loops);
    }
#endif
    return usable;
}

const VectorLoops& vector_loops() {
    static const VectorLoops* const chosen = [] {
        const char* portable = std::getenv("ASSAY_PORTABLE_LOOPS");
        return portable != nullptr && std::string_view(portable) == "1" ? &portable_loops
                                                                        : usable_vector_loops().back();
    }();
    return *chosen;
}

std::optional<BulkCodec> bulk_codec(DataType type) {
    const VectorLoops& loops = vector_loops();
    switch (type) {
        case f32: return BulkCodec{loops.widen_f32, loops.narrow_f32, loops.draw_f32};
        case f16: return BulkCodec{loops.widen_f16, loops.narrow_f16, loops.draw_f16};
        default: return std::nullopt;
    }
}

}  // namespace assay
