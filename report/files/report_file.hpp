#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

#include "assay/report/files/file_kind.hpp"

namespace assay::report {

/// Whether two paths lead to one ordinary file, which need not exist yet.
bool are_one_file(const std::string& first, const std::string& second);

/// A file that is written at the end of long work, and known to be writable before it.
class ReportFile {
public:
    /// Throws InputError, naming the file and the cause, if it could not be written, or if it holds
    /// something of another kind. Changes and leaves nothing.
    ReportFile(std::string path, const FileKind& kind);

    /// Replaces the file in one step, so that a reader or a crash finds the old content or the new. A device
    /// or a pipe is written in place. Throws as the constructor does, and then the old file stays.
    void write(const std::function<void(std::ostream&)>& content) const;

    /// Call it before the work, so that a command which is killed or fails leaves no report of an earlier
    /// day. The new file still gets the old one's permissions. Throws as the constructor does.
    void remove_old() const;

    const std::string& path() const { return path_; }
    bool is_stream() const { return is_stream_; }

private:
    void require_kind(const FileKind& kind) const;
    std::filesystem::path create_temporary() const;
    void fill(const std::filesystem::path& file, const std::function<void(std::ostream&)>& content) const;
    [[noreturn]] void fail(int error) const;

    std::string path_;
    /// With links followed, so that a link to the report stays one.
    std::filesystem::path target_;
    std::filesystem::perms old_permissions_ = std::filesystem::perms::unknown;
    bool is_stream_ = false;
};

}  // namespace assay::report
