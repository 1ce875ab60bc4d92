#include "assay/tests/adapters/findings.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "assay/framework/results/pattern.hpp"

namespace assay::test {
namespace {

std::vector<Library>& registry() {
    static std::vector<Library> all;
    return all;
}

template <class T>
void append(std::vector<T>& to, const std::vector<T>& more) {
    to.insert(to.end(), more.begin(), more.end());
}

void read_page(const std::filesystem::path& path, std::map<std::string, std::string>& cases) {
    const std::string heading_mark = "## ";
    const std::string command = "build/assay --case ";
    std::ifstream page(path);
    std::string heading;
    for (std::string line; std::getline(page, line);) {
        if (line.starts_with(heading_mark)) {
            heading = line.substr(heading_mark.size());
            cases[heading];
        } else if (const size_t at = line.find(command); at != std::string::npos) {
            cases[heading] = line.substr(at + command.size());
        }
    }
}

}  // namespace

bool register_library(const Library& library) {
    const auto known = std::find_if(registry().begin(), registry().end(),
                                    [&](const Library& other) { return other.name == library.name; });
    if (known == registry().end()) {
        registry().push_back(library);
    } else {
        append(known->operators, library.operators);
        append(known->slice, library.slice);
        append(known->found_by_slice, library.found_by_slice);
        append(known->symptoms, library.symptoms);
    }
    return true;
}

const std::vector<Library>& libraries() {
    return registry();
}

std::string finding_for(const std::string& case_name, const std::string& error) {
    for (const Library& library : libraries()) {
        for (const Symptom& symptom : library.symptoms) {
            if (case_name.starts_with(library.name + "/") && Pattern(symptom.name).found_in(case_name) &&
                Pattern(symptom.error).found_in(error)) {
                return symptom.heading;
            }
        }
    }
    return "";
}

std::map<std::string, std::string> documented_cases(const std::string& library) {
    std::map<std::string, std::string> cases;
    for (const auto& page : std::filesystem::directory_iterator(ASSAY_SOURCE_DIR "/docs/findings")) {
        if (page.path().stem().string().starts_with(library)) {
            read_page(page.path(), cases);
        }
    }
    return cases;
}

}  // namespace assay::test
