#include "assay/backends/adapters/xnnpack/rows.hpp"

#include <xnnpack.h>

#include "assay/backends/common/loops.hpp"

namespace assay::backends::xnnpack {

Rows::Rows(const Tensor& tensor, int first_column_axis)
    : tensor_(tensor),
      columns_(tensor.count(first_column_axis, tensor.rank())),
      stride_(columns_),
      copy_(tensor.count() * tensor.element_size() + XNN_EXTRA_BYTES),
      data_(copy_.data()) {
    const std::optional<int64_t> between_rows = tensor.merged_stride(0, first_column_axis);
    is_direct_ = between_rows && tensor.merged_stride(first_column_axis, tensor.rank()) == 1;
    if (is_direct_ && count() > 1) {
        stride_ = *between_rows;
    }
}

void Rows::load() {
    if (is_direct_) {
        data_ = tensor_.data<void>();
    } else {
        copy_elements(true);
    }
}

void Rows::store() {
    if (!is_direct_ && tensor_.is_output()) {
        copy_elements(false);
    }
}

void Rows::copy_elements(bool into_copy) {
    const int64_t size = tensor_.element_size();
    for (int64_t index = 0, total = tensor_.count(); index < total; ++index) {
        uint8_t* own = tensor_.data<uint8_t>() + offset_of(tensor_, tensor_.rank(), index) * size;
        uint8_t* copied = copy_.data() + index * size;
        std::copy_n(into_copy ? own : copied, size, into_copy ? copied : own);
    }
}

}  // namespace assay::backends::xnnpack
