#include "assay/backends/common/scale.hpp"

#include <cmath>

namespace assay::backends {
namespace {

enum class Rule { half_pixel, pytorch_half_pixel, asymmetric, align_corners };
enum class Rounding { prefer_floor, prefer_ceil, floor, ceil };

/// Where each output row or column lies in the input.
std::vector<double> read_positions(const Call& call, size_t index, double input) {
    const auto rule = choose<Rule>(call, "coordinates",
                                   {"half_pixel", "pytorch_half_pixel", "asymmetric", "align_corners"});
    std::vector<double> positions(read_integers(call, "size", 2, 1, Planes::longest_side)[index]);
    const auto output = static_cast<double>(positions.size());
    const double scale = call.real(index == 0 ? "scale_height" : "scale_width");
    require(scale >= 0 && (scale == 0 || std::abs(input * scale - output) <= 1),
            "a scale contradicts the size");

    const auto shrunk = [&](double at) { return scale > 0 ? at / scale : at * input / output; };
    double at = 0;
    for (double& position : positions) {
        switch (rule) {
            case Rule::half_pixel: position = shrunk(at + 0.5) - 0.5; break;
            case Rule::pytorch_half_pixel: position = output > 1 ? shrunk(at + 0.5) - 0.5 : 0; break;
            case Rule::asymmetric: position = shrunk(at); break;
            case Rule::align_corners: position = at * (input - 1) / std::max(output - 1, 1.0); break;
        }
        ++at;
    }
    return positions;
}

bool rounds_up(Rounding rounding, double fraction) {
    switch (rounding) {
        case Rounding::prefer_floor: return fraction > 0.5;
        case Rounding::prefer_ceil: return fraction >= 0.5;
        case Rounding::ceil: return fraction > 0;
        default: return false;
    }
}

}  // namespace

Scale Scale::read(const Call& call) {
    Scale plan{Planes::read(call), choose<Interpolation>(call, "interpolation", {"nearest", "bilinear"}), {}};
    const auto rounding =
        choose<Rounding>(call, "nearest_mode", {"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"});
    for (size_t index = 0; index < plan.sources.size(); ++index) {
        const int64_t size = plan.planes.side(index);
        for (const double position : read_positions(call, index, static_cast<double>(size))) {
            const double inside = std::clamp(position, 0.0, static_cast<double>(size - 1));
            const auto whole = static_cast<int64_t>(inside);
            const double fraction = inside - std::floor(inside);
            const bool moves_on = plan.interpolation == nearest && rounds_up(rounding, fraction);
            plan.sources[index].push_back(
                {whole + (moves_on ? 1 : 0), std::min(whole + 1, size - 1), static_cast<float>(fraction)});
        }
    }
    plan.planes.expect_sides(std::ssize(plan.sources[0]), std::ssize(plan.sources[1]));
    return plan;
}

}  // namespace assay::backends
