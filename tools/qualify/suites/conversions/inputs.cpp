#include "assay/tools/qualify/suites/conversions/inputs.hpp"

#include "assay/framework/numeric/formats.hpp"

namespace assay::driver::conversions {
namespace {

constexpr uint64_t quick_draws = 2048;
constexpr uint64_t dense_draws = 32768;

using List = std::vector<double>;

/// The float nearest to x and the two beside it, with both signs.
void add_around(List& list, double x) {
    const auto middle = static_cast<float>(x);
    for (const float each : {middle, std::nextafter(middle, 0.0F), std::nextafter(middle, HUGE_VALF)}) {
        list.insert(list.end(), {each, -each});
    }
}

void add_half_ties(List& list, bool is_dense) {
    for (uint16_t half = 0; half < 0x7c00; ++half) {
        const int fraction = half % 1024;
        if (is_dense || fraction < 4 || fraction > 1020 || fraction % 127 == 0) {
            const double x = codec::Half::decode(half);
            add_around(list, x);
            add_around(list, x + f16_format.ulp(x) / 2);
        }
    }
}

List special_floats(Spread spread, bool is_dense) {
    List list;
    for (int twice = 0; twice <= 520; ++twice) {
        add_around(list, twice / 2.0);
        if (spread == Spread::unit) {
            for (const double scale : {127, 255, 32767, 65535}) {
                add_around(list, 1 - twice / 2.0 / scale);
            }
        }
    }
    for (int exponent = 9; exponent <= 33; ++exponent) {
        for (int twice = -3; twice <= 3; ++twice) {
            add_around(list, power_of_two(exponent) + twice / 2.0);
        }
    }
    for (const double x : {0x1p-140, 0x1p-126, 0x1p-26, 0x1p63, 0x1p64, f32_format.max, not_a_number}) {
        add_around(list, x);
    }
    if (spread == Spread::halves) {
        add_half_ties(list, is_dense);
    }
    return list;
}

/// Around each power of two: its neighbours, and the ties of half and float above and below it.
List special_integers(DataType type) {
    List list;
    for (int exponent = 0; exponent <= bit_count(type); ++exponent) {
        for (const int below : {exponent, 11, 12, 24, 25}) {
            for (int64_t steps = -3; steps <= 3 && below <= exponent; ++steps) {
                const int64_t x = (int64_t{1} << exponent) + steps * (int64_t{1} << (exponent - below));
                for (const int64_t each : {x, x - 1, x + 1, -x, -x - 1, -x + 1}) {
                    list.push_back(static_cast<double>(wrapped(each, type)));
                }
            }
        }
    }
    return list;
}

/// Few, since each meets each of the other operands'.
List corners(const Operand& operand) {
    const int64_t low = least(operand.type);
    const int64_t high = greatest(operand.type);
    const int64_t root = int64_t{1} << bit_count(operand.type) / 2;
    const std::vector<int64_t> values =
        operand.spread == Spread::count
            ? std::vector<int64_t>{0, 1, 7, 8, 15, 16, 31, 32, 33, 64, -1}
            : std::vector<int64_t>{0,         1,        2,        -1,       -2,           low,
                                   low + 1,   high,     high - 1, high / 2, high / 2 + 1, high / 3,
                                   high >> 8, low >> 8, root,     root - 1};
    List list;
    for (const int64_t value : values) {
        const auto each = static_cast<double>(wrapped(value, operand.type));
        if (std::find(list.begin(), list.end(), each) == list.end()) {
            list.push_back(each);
        }
    }
    return list;
}

List every_value(DataType type) {
    List list;
    for (uint32_t bits = 0; bits < uint32_t{1} << bit_count(type); ++bits) {
        const double x = value_of(bits, type);
        const uint64_t payload = std::isnan(x) ? uint64_t{bits % 512} << half_payload_shift : 0;
        list.push_back(std::bit_cast<double>(std::bit_cast<uint64_t>(x) | payload));
    }
    return list;
}

double random_float(Spread spread, const Random& random) {
    if (spread == Spread::unit) {
        return static_cast<float>(random.uniform(0, -1.25, 1.25));
    }
    const int64_t kind = random.integer(0, 0, 3);
    const int64_t exponent = kind == 0                  ? random.integer(1, -149, 126)
                             : spread == Spread::halves ? random.integer(1, -26, 16)
                                                        : random.integer(1, -2, 32);
    const double x = random.sign(2) * random.uniform(2, 1, 2) * power_of_two(static_cast<int>(exponent));
    return static_cast<float>(kind == 1 ? std::floor(x) + 0.5 : x);
}

/// Half of them are short, or nearly every product would saturate and every quotient be 0 or 1.
double random_integer(const Operand& operand, const Random& random) {
    const int bits = bit_count(operand.type);
    if (operand.spread == Spread::count && random.integer(0, 0, 3) != 0) {
        return static_cast<double>(random.integer(1, 0, 32));
    }
    const int64_t any = wrapped(static_cast<int64_t>(random.bits(1)), operand.type);
    return static_cast<double>(random.sign(2) < 0 ? any : any >> random.integer(2, 0, bits - 1));
}

/// The first operand varies fastest, so that the elements of a vector mostly agree on shared operands.
std::vector<Values> combinations(const std::vector<List>& lists) {
    std::vector<Values> all(1);
    for (size_t position = 0; position < lists.size(); ++position) {
        std::vector<Values> longer;
        for (const double value : lists[position]) {
            for (Values values : all) {
                values[position] = value;
                longer.push_back(values);
            }
        }
        all = std::move(longer);
    }
    return all;
}

std::vector<Values> make_inputs(const std::vector<Operand>& operands, const Random& random, bool is_dense) {
    size_t bytes = 0;
    for (const Operand& operand : operands) {
        bytes += size_of(operand.type);
    }
    const bool takes_all = bytes == 1 || (bytes == 2 && (is_dense || is_narrow(operands[0].type)));
    std::vector<List> lists;
    for (const Operand& operand : operands) {
        lists.push_back(takes_all                ? every_value(operand.type)
                        : operands.size() > 1    ? corners(operand)
                        : is_float(operand.type) ? special_floats(operand.spread, is_dense)
                                                 : special_integers(operand.type));
    }
    std::vector<Values> all = combinations(lists);
    const uint64_t draws = takes_all ? 0 : is_dense ? dense_draws : quick_draws;
    for (uint64_t draw = 0; draw < draws; ++draw) {
        Values& values = all.emplace_back();
        for (size_t position = 0; position < operands.size(); ++position) {
            const Operand& operand = operands[position];
            const Random stream = random.fork(draw * values.size() + position);
            values[position] = is_float(operand.type) ? random_float(operand.spread, stream)
                                                      : random_integer(operand, stream);
        }
    }
    return all;
}

}  // namespace

const std::vector<Values>& Inputs::of(const std::vector<Operand>& operands) {
    std::vector<Values>& inputs = made_[operands];
    if (inputs.empty()) {
        inputs = make_inputs(operands, random_, is_dense_);
    }
    return inputs;
}

}  // namespace assay::driver::conversions
