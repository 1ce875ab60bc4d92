// Where the files of release 0.1 are, and what was built from them.
#pragma once

#include <stdexcept>

#include "assay/tests/cli/program.hpp"

namespace assay::test {

inline const std::string frozen = ASSAY_SOURCE_DIR "/tests/compatibility/0.1/";
inline const std::string samples = frozen + "samples/";
inline const std::string built = ASSAY_BUILD_DIR "/tests/compatibility/0.1/";
inline const std::string c_plugin = built + "c_plugin.so";

/// A command that has run, with the JSON that it wrote.
struct Outcome {
    Ending ending;
    JsonDocument json;

    /// "status name" of each case of a report, the name from its test on.
    Words results() const {
        Words all;
        for (const std::string& name : json["tests"].keys()) {
            all.push_back(json["tests"][name]["status"].string() + " " + name.substr(name.rfind('/') + 1));
        }
        return all;
    }
};

/// Throws, with all that was printed, if the exit code is another.
inline Outcome outcome_of(const Words& command, int exit_code) {
    const ScratchFolder folder;
    const Ending ending = run_to_end(command + Words{"--json-file", folder / "json"});
    if (ending.exit_code != exit_code) {
        throw std::runtime_error("exit code " + std::to_string(ending.exit_code) + "\n" + ending.out +
                                 ending.err);
    }
    return {ending, JsonDocument(folder.read("json"))};
}

}  // namespace assay::test
