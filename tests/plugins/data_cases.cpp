// A user's program whose data cases end in every possible way.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <future>
#include <iostream>
#include <thread>

#include "assay/cli/program/program.hpp"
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

void check_elsewhere(const Row& row, const Random& /*random*/) {
    expect(true, "");
    if (row["where"].text() == "thread") {
        std::thread([] { validate(1.0F, 2.0F); }).join();
    } else if (const pid_t child = fork(); child == 0) {
        expect(true, "");
        _exit(0);
    } else {
        int status = 0;
        expect(waitpid(child, &status, 0) == child && status == 0, "the child ended well");
    }
}

/// Of two that run at once, each would outlast the other's start and checks.
void take_a_while(const Row& row, const Random& /*random*/) {
    expect(row["n"].integer() % 2 == 0, "n is even");
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

void check_outside(std::string_view how) {
    if (how == "expect") {
        expect(true, "");
    } else if (how == "validate") {
        validate(1.0F, 2.0F);
    } else {
        std::async(std::launch::async, [] { expect(false, "nobody asks this future"); }).wait();
    }
}

void define(Suite& suite) {
    suite.check("Elsewhere", Mode::both, make("where", {"thread", "child"}), check_elsewhere);
    suite.check("Together", Mode::both, range("n", 0, 8), take_a_while);
    suite.check("Lenient", Mode::both, make("percent", {5}), [](const Row& row, const Random& /*random*/) {
        validate(1.0F, 2.0F, Tolerance().with_misses(row["percent"].real()));
    });
    suite.check("Plain", Mode::both, make("how", {"crash", "hang", "throw", "wrong", "idle", "pass"}),
                behave);
    suite.check("Known", Mode::both, make("how", {"wrong", "pass", "crash"}), behave)
        .expect_failure("a <bug>");
    suite.nested("Off").check("Disabled", Mode::both, make("how", {"crash"}), behave).disable("too slow");
    suite.check("Shelved", Mode::disabled, make("how", {"pass"}), behave);
}

const bool registered = register_data_suite("Data", define);

}  // namespace

int main(int argc, char** argv) {
    if (argc == 3 && std::string_view(argv[1]) == "outside") {
        check_outside(argv[2]);
        return 0;
    }
    return cli::run_program(argc, argv);
}
