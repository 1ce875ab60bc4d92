#include "assay/report/files/report_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "assay/framework/core/error.hpp"
#include "assay/framework/core/text.hpp"
#include "assay/framework/results/pattern.hpp"

namespace assay::report {
namespace {

namespace fs = std::filesystem;

constexpr size_t bytes_with_signature = 64 << 10;

/// These lead to an ordinary file when the shell has redirected them, and that file must not be replaced.
bool names_a_descriptor(const std::string& path) {
    return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
           path.starts_with("/proc/self/fd/");
}

/// Unlike fs::weakly_canonical() alone, it follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path, std::error_code& error) {
    while (fs::is_symlink(path, error)) {
        path = path.parent_path() / fs::read_symlink(path);
    }
    return fs::weakly_canonical(fs::absolute(path), error);
}

/// Without this a power cut could leave the new name with no content.
int flush_to_disk(const fs::path& file) {
    const int descriptor = open(file.c_str(), O_WRONLY | O_CLOEXEC);
    const int error = descriptor < 0 || (fsync(descriptor) != 0 && errno != EINVAL) ? errno : 0;
    close(descriptor);
    return error;
}

}  // namespace

bool are_one_file(const std::string& first, const std::string& second) {
    std::error_code error;
    for (const std::string& path : {first, second}) {
        const fs::file_type type = fs::status(path, error).type();
        if (type != fs::file_type::regular && type != fs::file_type::not_found) {
            return false;
        }
    }
    const fs::path target = follow_links(first, error);
    return !target.empty() && target == follow_links(second, error);
}

ReportFile::ReportFile(std::string path, const FileKind& kind) : path_(std::move(path)), target_(path_) {
    std::error_code error;
    const fs::file_status status = fs::status(target_, error);
    if (path_.empty() || (error && error != std::errc::no_such_file_or_directory)) {
        fail(error.value());
    }
    if (fs::is_directory(status) || path_.ends_with('/')) {
        fail(EISDIR);
    }
    is_stream_ = names_a_descriptor(path_) || (fs::exists(status) && !fs::is_regular_file(status));
    if ((is_stream_ || fs::exists(status)) && access(path_.c_str(), W_OK) != 0) {
        fail(errno);
    }
    if (!is_stream_) {
        target_ = follow_links(target_, error);
        if (error) {
            fail(error.value());
        }
        if (fs::exists(status)) {
            require_kind(kind);
        }
        fs::remove(create_temporary());
        old_permissions_ = status.permissions();
    }
}

void ReportFile::write(const std::function<void(std::ostream&)>& content) const {
    if (is_stream_) {
        fill(target_, content);
        // If the shell sent these to the same file, what they get next must come after the report.
        lseek(STDOUT_FILENO, 0, SEEK_END);
        lseek(STDERR_FILENO, 0, SEEK_END);
        return;
    }
    const fs::path temporary = create_temporary();
    std::error_code ignored;
    try {
        fill(temporary, content);
        if (const int error = flush_to_disk(temporary); error != 0) {
            fail(error);
        }
        if (old_permissions_ != fs::perms::unknown) {
            fs::permissions(temporary, old_permissions_, ignored);
        }
        if (rename(temporary.c_str(), target_.c_str()) != 0) {
            fail(errno);
        }
    } catch (...) {
        fs::remove(temporary, ignored);
        throw;
    }
}

void ReportFile::remove_old() const {
    if (!is_stream_ && unlink(target_.c_str()) != 0 && errno != ENOENT) {
        fail(errno);
    }
}

void ReportFile::require_kind(const FileKind& kind) const {
    std::ifstream in(target_, std::ios::binary);
    if (!in) {
        fail(errno);
    }
    std::string start(bytes_with_signature, '\0');
    start.resize(in.read(start.data(), std::ssize(start)).gcount());
    if (!trim(start).empty() && !Pattern(std::string(kind.signature)).found_in(start)) {
        throw InputError(
            fmt::format("will not replace '{}', which is not {}. Name another file, or remove this one first",
                        path_, kind.name));
    }
}

fs::path ReportFile::create_temporary() const {
    // Shards in containers may share a folder and a process id.
    for (int attempt = 0;; ++attempt) {
        fs::path file = target_.parent_path() / fmt::format(".assay-{}-{}.tmp", getpid(), attempt);
        const int descriptor = open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0) {
            close(descriptor);
            return file;
        }
        if (errno != EEXIST) {
            fail(errno);
        }
    }
}

void ReportFile::fill(const fs::path& file, const std::function<void(std::ostream&)>& content) const {
    std::ofstream out(file, std::ios::binary | std::ios::app);
    if (!out) {
        fail(errno);
    }
    // A driver in this process may have set a locale that groups digits.
    out.imbue(std::locale::classic());
    errno = 0;
    content(out);
    out.close();
    if (!out) {
        fail(errno == 0 ? EIO : errno);
    }
}

void ReportFile::fail(int error) const {
    throw InputError(fmt::format("cannot write '{}': {}", path_, std::generic_category().message(error)));
}

}  // namespace assay::report
