// Shapes for operators that work element by element.
#pragma once

#include "assay/framework/dataset/dataset.hpp"

namespace assay::datasets {

/// Tiny tensors of ranks 1 to 6, whose rows and whole sizes straddle the vector widths.
Dataset tail_shapes(const std::string& column);
/// Up to some 30,000 elements.
Dataset small_shapes(const std::string& column);
/// Millions of elements, and more rows or columns than 16 bits count.
Dataset large_shapes(const std::string& column);

/// The same as tail_shapes for images, as [N, C, H, W]: in each layout, the innermost size has every tail.
Dataset tail_images(const std::string& column);

/// The columns `input1` and `input2`: either one, or both, broadcast along inner, outer and missing axes.
Dataset broadcast_pairs();

}  // namespace assay::datasets
