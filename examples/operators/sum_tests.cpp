// Data cases: any code, once for each row. They run in a worker, so a crash or a hang costs one case.
#include <assay/framework/assay.hpp>

#include <numeric>

namespace {

using namespace assay;

// The code under test.
float blocked_sum(std::span<const float> values, size_t block) {
    float total = 0;
    for (size_t first = 0; first < values.size(); first += block) {
        const std::span<const float> part = values.subspan(first, std::min(block, values.size() - first));
        total += std::accumulate(part.begin(), part.end(), 0.0F);
    }
    return total;
}

// Any type that can be printed can be a column.
struct Blocking {
    size_t size;
};

std::ostream& operator<<(std::ostream& out, const Blocking& blocking) {
    return out << "by" << blocking.size;
}

void matches_double(const Row& row, const Random& random) {
    std::vector<float> values(static_cast<size_t>(row["n"].integer()));
    for (size_t i = 0; i < values.size(); ++i) {
        values[i] = static_cast<float>(random.uniform(i));
    }
    const float sum = blocked_sum(values, row["blocking"].object<Blocking>().size);
    expect(sum >= 0, "a sum of positive values is positive");
    validate(sum, static_cast<float>(std::accumulate(values.begin(), values.end(), 0.0)),
             Tolerance::rel(1e-5));
}

void counts_ones(const Row& row, const Random& /*random*/) {
    const std::vector<float> ones(static_cast<size_t>(row["n"].integer()), 1);
    validate(blocked_sum(ones, 1), static_cast<float>(ones.size()));
}

void define(Suite& suite) {
    const Dataset blockings = make("blocking", std::vector<Blocking>{{4}, {64}});
    suite.check("MatchesDouble", Mode::both, combine(range("n", 1, 100, 33), blockings), matches_double);
    suite.check("CountsOnes", Mode::both, make("n", {1000, 16'777'218, 2'000'000'000}), counts_ones)
        .disable("needs 8 GB", [](const Row& row, std::string_view) { return row["n"].integer() > 1 << 30; })
        .expect_failure("a float stops counting at 2^24",
                        [](const Row& row, std::string_view) { return row["n"].integer() > 1 << 24; });
}

const bool registered = register_data_suite("Sums", define);

}  // namespace
