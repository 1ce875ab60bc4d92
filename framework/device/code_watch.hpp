// Keeps the results of different code apart.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace assay {

struct Library {
    /// On the machine of the worker.
    std::string path;
    /// Its build id, or a hash of its content. Empty for a file that cannot be read.
    std::string code;
    /// It was written during the call that loaded it, as a compiler's output is.
    bool is_generated = false;
};

/// Hears what each worker of one backend loads. Any thread may use it.
class CodeWatch {
public:
    /// Gives the libraries at these paths as they are now, where the workers run.
    using Lookup = std::function<std::vector<Library>(const std::vector<std::string>& paths)>;

    explicit CodeWatch(Lookup lookup) : lookup_(std::move(lookup)) {}

    /// With DeviceInfo::code. Throws CodeChanged if an earlier worker had another.
    void opened(const std::string& code);
    /// In place of `opened`, for a device in the runner. There the plug-in is loaded once, and what comes
    /// later may be another backend's. Returns what the first call was given.
    std::string first_code(const std::string& code);
    /// For a library that the backend opened after its device. Throws CodeChanged if an earlier worker found
    /// another at that path.
    void loaded_later(const Library& library);

    /// Those that are not generated, in the order of their paths. DeviceInfo::code does not cover them.
    std::vector<Library> later_libraries() const;
    /// For a run that goes on from another, with the `later_libraries` of that one. Throws CodeChanged if one
    /// of the files has changed, DeviceUnavailable or Interrupted.
    void continue_from(const std::vector<Library>& earlier);

private:
    Lookup lookup_;
    mutable std::mutex mutex_;
    std::optional<std::string> code_;
    std::vector<Library> later_;
};

}  // namespace assay
