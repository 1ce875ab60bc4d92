// A harness holds a parser to its contract on any bytes. docs/testing.md says how they are run.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/framework/core/error.hpp"
#include "assay/framework/device/worker/file_descriptor.hpp"

namespace assay::fuzz {

struct Harness {
    /// Whether the parser accepts the input. Any exception is a finding.
    bool (*check)(const std::string& input);
    /// Inputs that it accepts. They are made by the writers where there are any, and so follow the formats.
    std::vector<std::string> (*seeds)();
};

/// For `const bool registered = register_harness(...);` at namespace scope.
bool register_harness(const std::string& name, Harness harness);
const std::map<std::string, Harness>& harnesses();

/// Throws std::logic_error, which no parser may, unless the property holds.
void require(bool holds, std::string_view property);
void require_equal(const std::string& first, const std::string& second, std::string_view property);

/// What `read` gives, or nothing if it refuses with an InputError. That must mention `place`.
template <class Read>
auto unless_refused(const std::string& place, const Read& read) -> std::optional<decltype(read())> {
    try {
        return read();
    } catch (const InputError& error) {
        const std::string message = error.what();
        require(!message.empty() && message.find(place) != std::string::npos,
                "a refusal names its place, unlike: " + message);
        return std::nullopt;
    }
}

/// The text as Windows saves it, with a byte order mark and CRLF. Nothing if it is not plain to begin with.
std::optional<std::string> saved_on_windows(const std::string& text);

/// A regular file that lives in memory.
class MemoryFile {
public:
    explicit MemoryFile(std::string_view content = "");

    /// Good in a child process too.
    const std::string& path() const { return path_; }
    std::string content() const;

private:
    FileDescriptor descriptor_;
    std::string path_;
};

}  // namespace assay::fuzz
