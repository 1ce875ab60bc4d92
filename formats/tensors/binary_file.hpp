#pragma once

#include <cstdint>
#include <string>

#include "assay/framework/device/worker/file_descriptor.hpp"

namespace assay::formats {

/// A regular file that is read at any position. Every failure is an InputError that names it.
class BinaryFile {
public:
    explicit BinaryFile(std::string path);

    uint64_t size() const { return size_; }
    void read(uint64_t offset, size_t count, void* bytes) const;
    /// Fewer bytes if the file ends first.
    std::string read_up_to(uint64_t offset, size_t count) const;

    [[noreturn]] void fail(const std::string& message) const;

private:
    std::string path_;
    FileDescriptor descriptor_;
    uint64_t size_ = 0;
};

}  // namespace assay::formats
