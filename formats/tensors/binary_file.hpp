#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace assay::formats {

/// A regular file, or a member of one, that is read at any position. Copies share it. Every failure is an
/// InputError that names it.
class BinaryFile {
public:
    using Read = std::function<void(uint64_t offset, size_t count, void* bytes)>;

    explicit BinaryFile(const std::string& path);
    BinaryFile(std::string name, uint64_t size, Read read)
        : name_(std::move(name)), size_(size), read_(std::move(read)) {}

    const std::string& name() const { return name_; }
    uint64_t size() const { return size_; }
    void read(uint64_t offset, size_t count, void* bytes) const { read_(offset, count, bytes); }
    /// Fewer bytes if the file ends first.
    std::string read_up_to(uint64_t offset, size_t count) const;

    [[noreturn]] void fail(const std::string& message) const;

private:
    std::string name_;
    uint64_t size_ = 0;
    Read read_;
};

}  // namespace assay::formats
