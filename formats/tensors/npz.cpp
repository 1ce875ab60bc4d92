#include <fmt/core.h>
#include <zip.h>

#include <cstring>
#include <memory>

#include "assay/formats/tensors/archives.hpp"
#include "assay/formats/tensors/npy.hpp"
#include "assay/framework/core/error.hpp"

namespace assay::formats {
namespace {

constexpr uint64_t largest_member = uint64_t{2} << 30;
constexpr size_t piece = size_t{1} << 20;

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

/// Unpacks no further than it is read, so a false header is refused before its data costs anything.
class Member {
public:
    Member(Archive archive, const zip_stat_t& entry, std::string name)
        : archive_(std::move(archive)),
          stream_(zip_fopen_index(archive_.get(), entry.index, 0), zip_fclose),
          size_(entry.size),
          name_(std::move(name)) {
        if (!stream_) {
            fail(zip_strerror(archive_.get()));
        }
    }

    void read(uint64_t offset, size_t count, void* bytes) {
        while (unpacked_.size() < offset + count) {
            throw_if_interrupted();
            unpack_piece();
        }
        std::copy_n(unpacked_.data() + offset, count, static_cast<uint8_t*>(bytes));
    }

private:
    void unpack_piece() {
        const size_t start = unpacked_.size();
        const size_t count = std::min<uint64_t>(piece, size_ - start);
        // Growing by doubling would need three times the member's size.
        unpacked_.reserve(start > piece ? size_ : 0);
        unpacked_.resize(start + count);
        take(unpacked_.data() + start, count, count);
        // libzip compares the checksum when it meets the end.
        if (uint8_t beyond = 0; unpacked_.size() == size_) {
            take(&beyond, 1, 0);
        }
    }

    void take(uint8_t* bytes, size_t most, size_t expected) {
        const zip_int64_t got = zip_fread(stream_.get(), bytes, most);
        if (got < 0 || static_cast<size_t>(got) != expected) {
            fail(got < 0 ? zip_file_strerror(stream_.get())
                         : fmt::format("it does not have the {} bytes that the archive claims", size_));
        }
    }

    [[noreturn]] void fail(const std::string& cause) const {
        throw InputError(name_ + ": cannot be unpacked: " + cause);
    }

    Archive archive_;
    std::unique_ptr<zip_file_t, decltype(&zip_fclose)> stream_;
    uint64_t size_;
    std::string name_;
    Bytes unpacked_;
};

Archive open_archive(const BinaryFile& file) {
    int code = 0;
    Archive archive(zip_open(file.name().c_str(), ZIP_RDONLY, &code), zip_discard);
    if (!archive) {
        zip_error_t error;
        zip_error_init_with_code(&error, code);
        const std::string cause = zip_error_strerror(&error);
        zip_error_fini(&error);
        file.fail("the .npz archive is damaged or cut short: " + cause);
    }
    return archive;
}

}  // namespace

TensorFile open_npz(const BinaryFile& file, const std::optional<std::string>& name) {
    Archive archive = open_archive(file);
    std::vector<zip_stat_t> entries(zip_get_num_entries(archive.get(), 0));
    std::vector<std::string> names;
    for (zip_stat_t& entry : entries) {
        if (zip_stat_index(archive.get(), names.size(), 0, &entry) != 0) {
            file.fail(std::string("the .npz archive is damaged: ") + zip_strerror(archive.get()));
        }
        const std::string_view stored = entry.name;
        if (stored.ends_with("/data.pkl")) {
            file.fail(
                "this is a file of torch.save, whose pickled data is never read; save it as safetensors");
        }
        names.emplace_back(stored.substr(0, stored.size() - (stored.ends_with(".npy") ? 4 : 0)));
    }
    const zip_stat_t& entry = entries[find_member(file, names, name)];
    const std::string place = file.name() + ": " + quoted_name(names[entry.index]);
    if (entry.size > largest_member) {
        throw InputError(
            fmt::format("{}: it unpacks to {} bytes, and the limit is {} GiB; save it as a .npy file", place,
                        entry.size, largest_member >> 30));
    }
    const uint64_t size = entry.size;
    const auto member = std::make_shared<Member>(std::move(archive), entry, place);
    return open_npy({place, size, std::bind_front(&Member::read, member)});
}

}  // namespace assay::formats
