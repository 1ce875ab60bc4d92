#include "assay/cli/program/program.hpp"

int main(int argc, char** argv) {
    return assay::cli::run_program(argc, argv);
}
