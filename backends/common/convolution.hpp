// The plans of the three convolutions, which differ only in how a call is read.
#pragma once

#include "assay/backends/common/activation.hpp"

namespace assay::backends {

/// Along the rows or the columns, output position p and tap t meet the input position
/// (p x step + t x tap_step + origin) / divisor, if that is a whole number and inside the input.
struct Sweep {
    int64_t inputs = 0;
    int64_t outputs = 0;
    int64_t taps = 0;
    int64_t step = 1;
    int64_t tap_step = 1;
    int64_t origin = 0;
    int64_t divisor = 1;

    /// That position, or a negative number.
    int64_t source(int64_t position, int64_t tap) const {
        const int64_t scaled = position * step + tap * tap_step + origin;
        return scaled % divisor == 0 && scaled < inputs * divisor ? scaled / divisor : -1;
    }
};

/// In elements.
struct ImageStrides {
    int64_t image = 0;
    int64_t row = 0;
    int64_t column = 0;
    int64_t channel = 0;
};

/// In elements. `output` and `input` go from channel to channel inside a group.
struct FilterStrides {
    int64_t group = 0;
    int64_t output = 0;
    int64_t row = 0;
    int64_t column = 0;
    int64_t input = 0;
};

struct Convolution {
    Tensor input;
    Tensor weights;
    std::optional<Tensor> bias;
    Tensor output;
    Activation activation;
    int64_t images = 0;
    int64_t groups = 0;
    /// Channels in one group.
    int64_t group_inputs = 0;
    int64_t group_outputs = 0;
    Sweep down;
    Sweep across;
    ImageStrides input_strides;
    FilterStrides weight_strides;
    ImageStrides output_strides;

    int64_t pixels() const { return images * down.outputs * across.outputs; }
    int64_t taps() const { return down.taps * across.taps; }
    int64_t depth() const { return taps() * group_inputs; }
    int64_t outputs() const { return groups * group_outputs; }
    /// Each sum stays inside one channel, so a matrix product for each group would waste its vectors.
    bool is_depthwise() const { return group_inputs == 1 && groups > 1; }

    /// Walks the weights by group, output, kernel row, kernel column and input.
    Dims filter_shape() const { return {groups, group_outputs, down.taps, across.taps, group_inputs}; }
    Dims filter_strides() const;
};

struct ConvolutionLayer : Convolution {
    static constexpr const char* name = "ConvolutionLayer";

    static ConvolutionLayer read(const Call& call);
};

struct DepthwiseConvolutionLayer : Convolution {
    static constexpr const char* name = "DepthwiseConvolutionLayer";

    static DepthwiseConvolutionLayer read(const Call& call);
};

struct DeconvolutionLayer : Convolution {
    static constexpr const char* name = "DeconvolutionLayer";

    static DeconvolutionLayer read(const Call& call);
};

}  // namespace assay::backends
