#include "assay/framework/device/code_watch.hpp"

#include <algorithm>

#include "assay/framework/device/device.hpp"

namespace assay {

std::string CodeWatch::first_code(const std::string& code) {
    const std::lock_guard lock(mutex_);
    return code_ ? *code_ : code_.emplace(code);
}

void CodeWatch::opened(const std::string& code) {
    if (first_code(code) != code) {
        throw CodeChanged("its plug-in, or a library that this loads, has changed since the run began");
    }
}

void CodeWatch::loaded_later(const Library& library) {
    const std::lock_guard lock(mutex_);
    const auto known = std::ranges::lower_bound(later_, library.path, {}, &Library::path);
    if (known == later_.end() || known->path != library.path) {
        later_.insert(known, library);
        return;
    }
    known->is_generated |= library.is_generated;
    if (!known->is_generated && known->code != library.code) {
        throw CodeChanged("the library '" + library.path + "' has changed since the run began");
    }
}

std::vector<Library> CodeWatch::later_libraries() const {
    const std::lock_guard lock(mutex_);
    std::vector<Library> libraries = later_;
    std::erase_if(libraries, [](const Library& library) { return library.is_generated; });
    return libraries;
}

void CodeWatch::continue_from(const std::vector<Library>& earlier) {
    std::vector<std::string> paths;
    for (const Library& library : earlier) {
        loaded_later(library);
        paths.push_back(library.path);
    }
    for (const Library& library : paths.empty() ? std::vector<Library>() : lookup_(paths)) {
        loaded_later(library);
    }
}

}  // namespace assay
