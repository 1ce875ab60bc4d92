#include "assay/tests/support/scratch_folder.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace assay::test {

namespace fs = std::filesystem;

ScratchFolder::ScratchFolder() : path_(fs::temp_directory_path() / "assay test-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) {
        throw std::system_error(errno, std::generic_category(), path_);
    }
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string ScratchFolder::write(const std::string& name, const std::string& content) const {
    std::ofstream(*this / name, std::ios::binary) << content;
    return *this / name;
}

std::string ScratchFolder::write_script(const std::string& name, const std::string& commands) const {
    std::string path = write(name, "#!/bin/sh\n" + commands + "\n");
    fs::permissions(path, fs::perms::owner_all);
    return path;
}

std::string ScratchFolder::read(const std::string& name) const {
    std::ostringstream content;
    content << std::ifstream(*this / name, std::ios::binary).rdbuf();
    return content.str();
}

std::vector<std::string> ScratchFolder::names() const {
    std::vector<std::string> all;
    for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
        all.push_back(entry.path().filename());
    }
    std::sort(all.begin(), all.end());
    return all;
}

}  // namespace assay::test
