#include "assay/formats/tensors/binary_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "assay/framework/core/error.hpp"
#include "assay/framework/device/worker/file_descriptor.hpp"

namespace assay::formats {

// Without O_NONBLOCK, opening a pipe would wait for its writer.
BinaryFile::BinaryFile(const std::string& path) : name_(path) {
    const auto descriptor =
        std::make_shared<const FileDescriptor>(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status {};
    if (descriptor->get() < 0 || fstat(descriptor->get(), &status) != 0) {
        fail(std::string("cannot be read: ") + std::strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        fail("expected a regular file, not a folder, a pipe or a device");
    }
    size_ = status.st_size;
    read_ = [path, descriptor](uint64_t offset, size_t count, void* bytes) {
        for (size_t done = 0; done < count;) {
            const ssize_t got = pread(descriptor->get(), static_cast<char*>(bytes) + done, count - done,
                                      static_cast<off_t>(offset + done));
            if (got <= 0) {
                throw InputError(
                    path + ": cannot be read: " + (got == 0 ? "it ends too soon" : std::strerror(errno)));
            }
            done += got;
        }
    };
}

std::string BinaryFile::read_up_to(uint64_t offset, size_t count) const {
    std::string bytes(std::min<uint64_t>(count, size_ - std::min(offset, size_)), '\0');
    read(offset, bytes.size(), bytes.data());
    return bytes;
}

void BinaryFile::fail(const std::string& message) const {
    throw InputError(name_ + ": " + message);
}

}  // namespace assay::formats
