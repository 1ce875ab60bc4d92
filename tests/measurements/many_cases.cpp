// assay with any number of cheap cases, to measure what the runner and the reports cost for each.
// The variables DATA_CASES and PRODUCT_CASES say how many there are of each kind.
#include <cstdlib>

#include "assay/framework/assay.hpp"

namespace {

using namespace assay;

int64_t count_in(const char* variable) {
    const char* text = std::getenv(variable);
    return text != nullptr ? Value(text).integer() : 1;
}

/// One in a hundred fails, so that reports and baselines have something to hold.
void define_data_cases(Suite& suite) {
    suite.check("Trivial", Mode::both, range("n", 0, count_in("DATA_CASES")),
                [](const Row& row, const Random&) {
                    expect(row["n"].integer() % 100 != 0, "n is no multiple of 100");
                });
}

/// To list and to shard, where a real operator's name and cost are the work.
void define_products(Suite& suite) {
    const Dataset::Source source = [](size_t index, Row& row) {
        row.append(
            {{"type", f32}, {"m", 1 + index / 10'000}, {"n", 1 + index / 100 % 100}, {"k", 1 + index % 100}});
    };
    suite.check("Sizes", Mode::both, Dataset(count_in("PRODUCT_CASES"), {"type", "m", "n", "k"}, source));
}

void build_product(const Row& row, CallBuilder& call) {
    call.input("input1", {row["m"].integer(), row["k"].integer()});
    call.input("input2", {row["k"].integer(), row["n"].integer()});
    call.output("output");
}

const bool registered =
    register_data_suite("Many", define_data_cases) &&
    register_suite(
        {"MatMul", {Parameter::size("m"), Parameter::size("n"), Parameter::size("k")}, build_product},
        define_products);

}  // namespace
