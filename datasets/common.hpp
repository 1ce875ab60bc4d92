// Columns that the suites of most operators have.
#pragma once

#include "assay/framework/dataset/dataset.hpp"

namespace assay::datasets {

/// F32 and F16. A further format gets the rows of F16: see suites/common/registration.hpp.
Dataset float_types();
/// QASYMM8 and QASYMM8_SIGNED.
Dataset quantized_types();
Dataset float_and_quantized_types();
/// Both 8-bit types with one quantization for `input` and `output`, which many libraries demand.
Dataset types_with_shared_quantization();

/// Every way in which the harness lays out memory.
Dataset memory_layouts();

/// NCHW and NHWC.
Dataset image_layouts(const std::string& column = "layout");

/// Sizes on either side of the vector widths 4, 8 and 16, where tail handling breaks.
Dataset tail_sizes(const std::string& column);

/// The column false and true.
Dataset flag(const std::string& column);

}  // namespace assay::datasets
