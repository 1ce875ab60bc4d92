// Running programs from a test.
#pragma once

#include <sys/types.h>

#include <iosfwd>
#include <string>
#include <vector>

#include "assay/tests/support/scratch_folder.hpp"

namespace assay::test {

struct Ending {
    /// -1 if a signal ended the program.
    int exit_code = -1;
    int signal = 0;
    std::string out;
    std::string err;
};

std::ostream& operator<<(std::ostream& stream, const Ending& ending);

/// A program in a process group of its own, as a shell would start it.
class Child {
public:
    explicit Child(const std::vector<std::string>& command);
    /// Kills the program if it has not been waited for.
    ~Child();
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    pid_t pid() const { return pid_; }
    std::string out_so_far() const { return folder_.read("out"); }
    Ending wait();

private:
    ScratchFolder folder_;
    pid_t pid_ = 0;
};

inline Ending run_to_end(const std::vector<std::string>& command) {
    return Child(command).wait();
}

}  // namespace assay::test
