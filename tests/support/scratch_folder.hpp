#pragma once

#include <string>
#include <vector>

namespace assay::test {

/// A new folder that is removed with all it holds. Its name has a space, as users' folders do.
class ScratchFolder {
public:
    ScratchFolder();
    ~ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;

    std::string operator/(const std::string& name) const { return path_ + "/" + name; }

    /// Returns the file's path.
    std::string write(const std::string& name, const std::string& content) const;
    /// Returns the path of a program that sh runs.
    std::string write_script(const std::string& name, const std::string& commands) const;
    /// Empty if there is no such file.
    std::string read(const std::string& name) const;
    /// Sorted.
    std::vector<std::string> names() const;

private:
    std::string path_;
};

}  // namespace assay::test
