// Reduces the lines of a tensor, in passes that each shorten them until one element is left.
#pragma once

#include "assay/backends/common/lines.hpp"
#include "assay/backends/gpu/job.hpp"

namespace assay::backends::gpu {

/// weight x (the terms of a line, combined)
struct LineFold {
    enum Combine { sum, product, least, greatest };
    /// Of each element x: x, |x|, (x - centre)^2 or exp(rate (x - centre)).
    enum Term { value, magnitude, square, power };

    Combine combine = sum;
    Term term = value;
    /// What an earlier fold gave. Without it, 0.
    std::optional<View> centre;
    float rate = 1;
    float weight = 1;
};

/// Each result is dense scratch memory of the shape `lines.kept`, so it broadcasts to the tensor.
class LineReducer {
public:
    LineReducer(Job& job, View tensor, Lines lines);

    /// In F32.
    View fold(const LineFold& how) const;
    /// In S32: the position of the greatest or least element in lines along one axis.
    View search(bool wants_least, bool wants_last) const;

private:
    /// Gives a pass its kernel. Only the first reads the tensor, and only the last gives the result.
    using Pass = std::function<Kernel(bool is_first, bool is_last)>;

    View reduce(assay_type result, const std::optional<View>& centre, const Pass& pass) const;

    Job& job_;
    View tensor_;
    Lines lines_;
};

enum class LineFinish { none, root, inverse_root };

/// Stores f(results + addend) in an output that has as many elements.
void finish_lines(Job& job, const View& results, const View& output, LineFinish f, float addend = 0);

}  // namespace assay::backends::gpu
