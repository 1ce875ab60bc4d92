#include "assay/framework/numeric/generators.hpp"

#include <memory>
#include <stdexcept>

#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/numeric/formats.hpp"
#include "assay/framework/numeric/vector/loops.hpp"

namespace assay::generate {

Generator uniform(double low, double high) {
    return [=](Tensor& tensor, const Random& stream) {
        if (const std::optional<BulkCodec> bulk = bulk_codec(tensor.type())) {
            return bulk->draw(stream, low, high, tensor.bytes());
        }
        if (is_float(tensor.type())) {
            return each([=](int64_t i, const Random& random) { return random.uniform(i, low, high); })(
                tensor, stream);
        }
        const auto first = static_cast<int64_t>(std::max(low, info(tensor.type()).lowest));
        const auto last = static_cast<int64_t>(std::min(high, info(tensor.type()).highest));
        each([=](int64_t i, const Random& random) { return random.integer(i, first, last); })(tensor, stream);
    };
}

Generator spread(double limit) {
    return [=](Tensor& tensor, const Random& random) {
        const double reach = is_float(tensor.type()) ? limit : infinity;
        uniform(-reach, reach)(tensor, random);
    };
}

Generator magnitudes(int lowest, int highest) {
    return [=](Tensor& tensor, const Random& stream) {
        // Stops short of 2, so that the highest binade does not round to an infinity.
        const double top = 2 - 2 * format_of(tensor.type()).unit_roundoff();
        each([=](int64_t i, const Random& random) {
            const auto exponent = static_cast<int>(random.integer(2 * i, lowest, highest));
            return random.sign(2 * i) * random.uniform(2 * i + 1, 1, top) * power_of_two(exponent);
        })(tensor, stream);
    };
}

Generator one_of(std::vector<double> values) {
    return each([all = std::move(values)](int64_t i, const Random& random) {
        return all[random.integer(i, 0, std::ssize(all) - 1)];
    });
}

Generator bit_patterns() {
    return [](Tensor& tensor, const Random& random) {
        const bool in_turn = tensor.desc().element_size() <= 2;
        for (int64_t i = 0; i < tensor.count(); ++i) {
            throw_if_interrupted();
            // An odd step visits every pattern, and spreads those of a small tensor over the range.
            tensor.set_bits(i, in_turn ? random.bits(0) + i * 40503 : random.bits(i));
        }
    };
}

Generator supplied(Tensor data) {
    return [kept = std::make_shared<const Tensor>(std::move(data))](Tensor& tensor, const Random&) {
        if (kept->bytes().size() != tensor.bytes().size()) {
            throw std::logic_error("a supplied tensor of shape " + to_string(kept->shape()) +
                                   " does not fit " + to_string(tensor.shape()));
        }
        tensor.bytes() = kept->bytes();
    };
}

Generator sprinkle(Generator common, Generator rare, double share) {
    return [usual = std::move(common), other = std::move(rare), share](Tensor& tensor, const Random& random) {
        usual(tensor, random.fork("common"));
        Tensor others(tensor.desc());
        other(others, random.fork("rare"));
        for (int64_t i = 0; i < tensor.count(); ++i) {
            throw_if_interrupted();
            if (random.uniform(i) < share) {
                tensor.set_bits(i, others.bits(i));
            }
        }
    };
}

Generator mapped(Generator source, std::function<double(double)> change) {
    return [first = std::move(source), then = std::move(change)](Tensor& tensor, const Random& random) {
        first(tensor, random);
        each([&](int64_t i, const Random&) { return then(tensor.stored(i)); })(tensor, random);
    };
}

}  // namespace assay::generate
