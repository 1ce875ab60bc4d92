#pragma once

#include <fstream>
#include <iterator>
#include <string>

#include "assay/framework/core/error.hpp"
#include "assay/tests/support/scratch_folder.hpp"

namespace assay::test {

inline std::string data_path(const std::string& name) {
    return ASSAY_SOURCE_DIR "/tests/formats/data/" + name;
}

inline std::string data_bytes(const std::string& name) {
    std::ifstream in(data_path(name), std::ios::binary);
    return {std::istreambuf_iterator<char>(in), {}};
}

/// What `read` says of a file with this content, after the file's path.
template <class Read>
std::string refusal_by(const Read& read, const std::string& content) {
    const ScratchFolder folder;
    const std::string path = folder.write("file", content);
    try {
        read(path);
    } catch (const InputError& error) {
        const std::string message = error.what();
        return message.starts_with(path) ? message.substr(path.size()) : "no path in: " + message;
    }
    return "accepted";
}

}  // namespace assay::test
