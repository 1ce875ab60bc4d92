// A user's program whose data cases end in every possible way.
#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "assay/cli/program.hpp"
#include "assay/framework/assay.hpp"

namespace {

using namespace assay;

void behave(const Row& row, const Random& random) {
    const std::string& how = row["how"].text();
    if (how == "crash") {
        std::cout << "last words\n" << std::flush;
        std::abort();
    }
    while (how == "hang") {
        pause();
    }
    if (how == "throw") {
        throw std::runtime_error("out of cheese");
    }
    if (how == "wrong") {
        validate(std::vector{1.0F, 2.5F}, std::vector{1.0F, 2.0F}, Tolerance::abs(0.25));
        expect(false, "drew " + std::to_string(random.bits(0)));
    }
    if (how != "idle") {
        expect(true, "");
    }
}

void define(Suite& suite) {
    suite.check("Plain", Mode::both, make("how", {"crash", "hang", "throw", "wrong", "idle", "pass"}),
                behave);
    suite.check("Known", Mode::both, make("how", {"wrong", "pass", "crash"}), behave)
        .expect_failure("a <bug>");
    suite.nested("Off").check("Disabled", Mode::both, make("how", {"crash"}), behave).disable("too slow");
}

const bool registered = register_data_suite("Data", define);

}  // namespace

int main(int argc, char** argv) {
    return cli::run_program(argc, argv);
}
