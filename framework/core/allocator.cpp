#include "assay/framework/core/allocator.hpp"

#include <malloc.h>

namespace assay {

void keep_freed_memory() {
    constexpr int bytes = 32 << 20;
    mallopt(M_MMAP_THRESHOLD, bytes);
    mallopt(M_TRIM_THRESHOLD, bytes);
}

}  // namespace assay
