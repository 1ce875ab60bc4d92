#include "assay/framework/spec/fill.hpp"

#include <stdexcept>

#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/numeric/formats.hpp"

namespace assay {

std::vector<Tensor> Fill::draw(const Call& call, const Random& random, uint64_t number) const {
    std::vector<Tensor> inputs;
    for (const Operand& input : call.inputs()) {
        throw_if_interrupted();
        const auto named = by_role.find(input.role);
        const Generator& generator = named == by_role.end() ? others : named->second;
        if (!generator) {
            throw std::logic_error("the fill '" + name + "' has nothing for '" + input.role + "'");
        }
        generator(inputs.emplace_back(input),
                  random.fork(name).fork(input.role).fork(input.constant ? 0 : number));
    }
    return inputs;
}

namespace generate {
namespace {

std::vector<double> float_edges(DataType type, const Profile& profile) {
    const FloatFormat& format = format_of(type);
    std::vector<double> sizes{0,         1, 1 + format.ulp(1), 1 - format.unit_roundoff(), format.min_normal,
                              format.max};
    if (!profile.flushes(type)) {
        sizes.insert(sizes.end(), {format.min_subnormal(), format.min_normal - format.min_subnormal()});
    }
    if (profile.keeps_non_finite) {
        sizes.insert(sizes.end(), {infinity, not_a_number});
    }
    std::vector<double> values;
    for (const double size : sizes) {
        values.insert(values.end(), {size, -size});
    }
    return values;
}

std::vector<double> integer_edges(const TensorDesc& desc) {
    const TypeInfo& type = info(desc.type);
    const double zero = desc.quantization.zero_point;
    return {type.lowest, type.lowest,      type.lowest + 1, zero - 1,    zero,
            zero + 1,    type.highest - 1, type.highest,    type.highest};
}

}  // namespace

Generator edges(const Profile& profile) {
    return [profile](Tensor& tensor, const Random& random) {
        const DataType type = tensor.type();
        one_of(is_float(type) ? float_edges(type, profile) : integer_edges(tensor.desc()))(tensor, random);
    };
}

Generator whole_range(const Profile& profile) {
    return [profile](Tensor& tensor, const Random& random) {
        const FloatFormat& format = format_of(tensor.type());
        const double smallest = profile.flushes(tensor.type()) ? format.min_normal : format.min_subnormal();
        (is_float(tensor.type()) ? magnitudes(std::ilogb(smallest), std::ilogb(format.max)) : spread(0))(
            tensor, random);
    };
}

}  // namespace generate
}  // namespace assay
