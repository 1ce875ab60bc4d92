#include "assay/formats/bundle/bundle_folder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <random>

#include "assay/framework/core/error.hpp"
#include "assay/framework/core/out_of_memory.hpp"

namespace assay::formats {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view partial_prefix = ".assay-partial-";
/// Small files take whole blocks of this size on most disks, and so does a folder.
constexpr uint64_t block = 4096;

uint64_t in_blocks(uint64_t bytes) {
    return (bytes + block - 1) / block * block;
}

uint64_t size_of(const Bundle& bundle) {
    uint64_t size = block;
    for (const auto& [name, content] : bundle.files) {
        size += in_blocks(content.size());
    }
    return size;
}

/// 0 for whatever is no bundle, nor one that a killed run left unfinished.
uint64_t size_of_bundle_at(const fs::path& path) {
    std::error_code error;
    if (!fs::exists(path / manifest_name, error) && !path.filename().string().starts_with(partial_prefix)) {
        return 0;
    }
    uint64_t size = block;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
        const uint64_t bytes = entry.file_size(error);
        size += error ? 0 : in_blocks(bytes);
    }
    return size;
}

bool holds(const fs::path& path, const Bundle& bundle) {
    return std::ranges::all_of(bundle.files, [&](const auto& file) {
        const auto& [name, content] = file;
        std::error_code error;
        if (fs::file_size(path / name, error) != content.size()) {
            return false;
        }
        std::ifstream stored(path / name, std::ios::binary);
        return std::equal(content.begin(), content.end(), std::istreambuf_iterator<char>(stored));
    });
}

}  // namespace

BundleFolder::BundleFolder(fs::path folder, uint64_t limit, uint64_t reserve)
    : folder_(std::move(folder)), limit_(limit), reserve_(reserve) {
    std::error_code error;
    fs::create_directories(folder_, error);
    if (error || access(folder_.c_str(), R_OK | W_OK | X_OK) != 0) {
        throw InputError(fmt::format("cannot keep bundles in '{}': {}", folder_.string(),
                                     error ? error.message() : std::strerror(errno)));
    }
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
        account_.earlier_bytes += size_of_bundle_at(entry.path());
    }
    account_.bytes = account_.earlier_bytes;
}

std::string BundleFolder::add(const std::string& cause, uint64_t least_size,
                              const std::function<Bundle()>& make) {
    std::unique_lock lock(mutex_);
    causes_.emplace(cause, false);
    std::string path;
    try {
        // One that an earlier run left may be there already, and then needs no room.
        if (least_size <= account_.earlier_bytes || could_hold(cause, least_size)) {
            lock.unlock();
            const Bundle bundle = make();
            lock.lock();
            path = store(cause, bundle);
        }
    } catch (const std::exception& error) {
        if (!lock.owns_lock()) {
            lock.lock();
        }
        if (account_.error.empty()) {
            account_.error = reason_of(error);
        }
    }
    ++(path.empty() ? account_.left_out : account_.kept);
    causes_[cause] |= !path.empty();
    return path;
}

BundleFolder::Account BundleFolder::account() const {
    Account all = account_;
    for (const auto& [cause, has_bundle] : causes_) {
        if (!has_bundle) {
            all.lost_causes.push_back(cause);
        }
    }
    return all;
}

/// Throws if it is the disk that has no room.
bool BundleFolder::could_hold(const std::string& cause, uint64_t size) {
    const uint64_t removable = causes_[cause] ? 0 : repeat_bytes_;
    if (account_.bytes - removable + size > limit_) {
        account_.limit_was_reached = true;
        return false;
    }
    if (size > free_on_disk() + removable) {
        throw std::runtime_error("the disk is nearly full, and the rest of it is left to the reports");
    }
    return true;
}

uint64_t BundleFolder::free_on_disk() const {
    const fs::space_info space = fs::space(folder_);
    // Some network and user-space file systems tell no sizes.
    return space.capacity == 0 ? limit_ : std::max<uint64_t>(space.available, reserve_) - reserve_;
}

std::string BundleFolder::store(const std::string& cause, const Bundle& bundle) {
    fs::path path = folder_ / bundle.name;
    for (int number = 2; fs::exists(fs::symlink_status(path)); ++number) {
        if (holds(path, bundle)) {
            return path;
        }
        path = folder_ / fmt::format("{}-{}", bundle.name, number);
    }
    const uint64_t size = size_of(bundle);
    if (!could_hold(cause, size)) {
        return {};
    }
    while (!causes_[cause] && !repeats_.empty() &&
           (account_.bytes + size > limit_ || size > free_on_disk())) {
        const Repeat last = repeats_.back();
        // The rename keeps a reader from finding half a bundle.
        const fs::path hidden = folder_ / (std::string(partial_prefix) + last.path.filename().string());
        fs::rename(last.path, hidden);
        repeats_.pop_back();
        repeat_bytes_ -= last.size;
        account_.limit_was_reached |= account_.bytes + size > limit_;
        --account_.kept;
        ++account_.left_out;
        fs::remove_all(hidden);
        account_.bytes -= last.size;
    }
    write(bundle, path);
    account_.bytes += size;
    if (causes_[cause]) {
        repeats_.push_back({path, size});
        repeat_bytes_ += size;
    }
    return path;
}

void BundleFolder::write(const Bundle& bundle, const fs::path& path) const {
    fs::path partial;
    do {
        partial = folder_ / fmt::format("{}{:08x}", partial_prefix, std::random_device()());
    } while (!fs::create_directory(partial));
    try {
        for (const auto& [name, content] : bundle.files) {
            std::ofstream file(partial / name, std::ios::binary);
            file << content;
            file.close();
            if (!file) {
                throw std::system_error(errno, std::generic_category(), (path / name).string());
            }
        }
        fs::rename(partial, path);
    } catch (const std::exception&) {
        std::error_code ignored;
        fs::remove_all(partial, ignored);
        throw;
    }
}

}  // namespace assay::formats
