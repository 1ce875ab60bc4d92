// Data cases that use GoogleTest's assertions.
#include <gmock/gmock.h>

#include <thread>

#include "assay/cli/program/program.hpp"
#include "assay/framework/assay.hpp"

namespace {

using namespace assay;

void assert_in_case(const Row& row, const Random& /*random*/) {
    const std::string& how = row["how"].text();
    if (how == "succeed") {
        SUCCEED();
        return;
    }
    EXPECT_EQ(how.size(), row["how"].text().size());
    if (how == "silent") {
        return;
    }
    expect(true, "");
    if (how == "expect") {
        EXPECT_EQ(1 + 1, 3) << "first words";
        EXPECT_TRUE(how.empty());
    } else if (how == "assert") {
        ASSERT_LT(2, 1);
        expect(false, "went on");
    } else if (how == "thread") {
        std::thread([] { ADD_FAILURE() << "from a thread"; }).join();
    } else if (how == "mock") {
        testing::StrictMock<testing::MockFunction<void()>>().Call();
    } else if (how == "skip") {
        GTEST_SKIP();
    }
}

const bool registered = register_data_suite("Google", [](Suite& suite) {
    suite.check("Asserts", Mode::both,
                make("how", {"expect", "assert", "thread", "mock", "skip", "silent", "succeed", "pass"}),
                assert_in_case);
});

}  // namespace

int main(int argc, char** argv) {
    return cli::run_program(argc, argv);
}
