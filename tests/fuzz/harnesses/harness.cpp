#include "assay/tests/fuzz/harnesses/harness.hpp"

#include <sys/mman.h>

#include <system_error>

#include "assay/formats/tensors/binary_file.hpp"
#include "assay/framework/core/text.hpp"

namespace assay::fuzz {
namespace {

std::map<std::string, Harness>& registry() {
    static std::map<std::string, Harness> all;
    return all;
}

}  // namespace

bool register_harness(const std::string& name, Harness harness) {
    return registry().emplace(name, harness).second;
}

const std::map<std::string, Harness>& harnesses() {
    return registry();
}

void require(bool holds, std::string_view property) {
    if (!holds) {
        throw std::logic_error("it does not hold that " + std::string(property));
    }
}

void require_equal(const std::string& first, const std::string& second, std::string_view property) {
    if (first != second) {
        require(false, std::string(property) + ":\n" + first + "\nand\n" + second);
    }
}

std::optional<std::string> saved_on_windows(const std::string& text) {
    if (text.find_first_of("\r\xfe\xff") != std::string::npos) {
        return std::nullopt;
    }
    return "\xef\xbb\xbf" + join(split(text, '\n'), "\r\n");
}

MemoryFile::MemoryFile(std::string_view content)
    : descriptor_(memfd_create("input", MFD_CLOEXEC)),
      path_("/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(descriptor_.get())) {
    if (write(descriptor_.get(), content.data(), content.size()) != std::ssize(content)) {
        throw std::system_error(errno, std::generic_category(), "cannot make a file in memory");
    }
}

std::string MemoryFile::content() const {
    return formats::BinaryFile(path_).read_up_to(0, SIZE_MAX);
}

}  // namespace assay::fuzz
