#include "assay/backends/adapters/acl/operand.hpp"

namespace assay::backends::acl {
namespace {

using arm_compute::DataType;
using arm_compute::QuantizationInfo;

DataType type_of(const Tensor& tensor) {
    switch (tensor.type()) {
        case ASSAY_F32: return DataType::F32;
        case ASSAY_F16: return DataType::F16;
        case ASSAY_QASYMM8: return DataType::QASYMM8;
        case ASSAY_QASYMM8_SIGNED: return DataType::QASYMM8_SIGNED;
        case ASSAY_QSYMM8_PER_CHANNEL: return DataType::QSYMM8_PER_CHANNEL;
        case ASSAY_U8: return DataType::U8;
        case ASSAY_S8: return DataType::S8;
        case ASSAY_S16: return DataType::S16;
        case ASSAY_S32: return DataType::S32;
        default: throw Unsupported("the adapter does not know the type of " + tensor.role());
    }
}

QuantizationInfo quantization_of(const Tensor& tensor, const Form& form) {
    if (tensor.type() == ASSAY_QSYMM8_PER_CHANNEL) {
        return {std::vector<float>(tensor.scales().begin(), tensor.scales().end())};
    }
    const int32_t offset = form.negates_zero_point ? -tensor.zero_point() : tensor.zero_point();
    return tensor.is_quantized() ? QuantizationInfo(tensor.scale(), offset) : QuantizationInfo();
}

}  // namespace

arm_compute::TensorShape shape_of(const Dims& sizes) {
    require_support(sizes.size() <= arm_compute::MAX_DIMS, "ACL's tensors have at most 6 dimensions");
    arm_compute::TensorShape shape(1U);
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
        shape.set(axis, sizes[sizes.size() - 1 - axis]);
    }
    return shape;
}

Operand::Operand(const Tensor& tensor, const Form& form, arm_compute::DataLayout layout)
    : view_(form.view.value_or(View{tensor})),
      translate_(form.translate),
      info_(shape_of(form.shape.value_or(view_.shape)), 1, form.type.value_or(type_of(tensor)),
            quantization_of(tensor, form)) {
    info_.set_data_layout(layout);
}

void Operand::load() {
    dense_ = view_.tensor.data<uint8_t>();
    if (translate_ || !view_.is_dense()) {
        copy_.resize(info_.tensor_shape().total_size() * info_.element_size());
        dense_ = copy_.data();
        view_.copy_to(dense_);
    }
    if (translate_ && !view_.tensor.is_output()) {
        translate_(dense_);
    }
    data_ = dense_;
    if (info_.has_padding()) {
        // ACL promises nothing of what padding holds, so no result may depend on it. As F32 this is a NaN.
        padded_.assign(info_.total_size(), 0xFF);
        data_ = padded_.data();
        copy_rows(true);
    }
}

void Operand::store() const {
    if (info_.has_padding()) {
        copy_rows(false);
    }
    if (translate_) {
        translate_(dense_);
    }
    if (!copy_.empty()) {
        view_.copy_from(dense_);
    }
}

void Operand::copy_rows(bool into_padded) const {
    const size_t columns = info_.dimension(0);
    for (size_t first = 0; first < info_.tensor_shape().total_size(); first += columns) {
        size_t offset = info_.offset_first_element_in_bytes();
        for (size_t axis = 1, rest = first / columns; rest > 0; rest /= info_.dimension(axis++)) {
            offset += rest % info_.dimension(axis) * info_.strides_in_bytes()[axis];
        }
        uint8_t* dense = dense_ + first * info_.element_size();
        uint8_t* padded = data_ + offset;
        std::copy_n(into_padded ? dense : padded, columns * info_.element_size(),
                    into_padded ? padded : dense);
    }
}

}  // namespace assay::backends::acl
