#include "assay/tools/bench/turn.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include <system_error>

#include "assay/framework/core/error.hpp"
#include "assay/framework/core/interrupt.hpp"

namespace assay::bench {
namespace {

[[noreturn]] void refuse(const std::string& path) {
    throw InputError(fmt::format("cannot lock '{}': {}", path, std::generic_category().message(errno)));
}

}  // namespace

FileDescriptor open_lock(const std::string& path) {
    FileDescriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
    if (file.get() < 0) {
        refuse(path);
    }
    return file;
}

FileDescriptor take_turn(const std::string& path) {
    FileDescriptor file = open_lock(path);
    while (::flock(file.get(), LOCK_EX) != 0) {
        if (errno != EINTR) {
            refuse(path);
        }
    }
    throw_if_interrupted();
    return file;
}

}  // namespace assay::bench
