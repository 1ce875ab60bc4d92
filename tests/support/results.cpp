#include "assay/tests/support/results.hpp"

#include "assay/tests/support/documents.hpp"

namespace assay::test {
namespace {

void add_fields(std::vector<std::string>& lines, const std::string& prefix, const JsonDocument& object) {
    for (const std::string& key : object.keys()) {
        if (key != "seconds" && key != "rerun" && key != "narrowed_by" && key != "tests") {
            lines.emplace_back(prefix).append(" ").append(key).append("=").append(object[key].dump());
        }
    }
}

}  // namespace

std::vector<std::string> results_in(const std::string& report) {
    const JsonDocument document(report);
    std::vector<std::string> lines;
    add_fields(lines, "run", document);
    const JsonDocument tests = document["tests"];
    for (const std::string& name : tests.keys()) {
        add_fields(lines, name, tests[name]);
    }
    return lines;
}

}  // namespace assay::test
