// Keeping the results of a run as they come, and going on from them.
#pragma once

#include "assay/cli/options/outputs.hpp"
#include "assay/report/json/journal.hpp"

namespace assay::cli {

class JournalOptions {
public:
    void declare(Options& options);

    /// Call it before any work. Without a file of its own the journal lies beside the first report, and
    /// without that there is none, unless the run `is_long`: then it lies in the current folder, and the user
    /// is told how to resume. Throws InputError.
    void choose_file(const Outputs& outputs, bool is_long);

    /// For a run that may have any seed: that of the journal which it resumes, if there is one. Throws
    /// InputError.
    std::optional<uint64_t> resumed_seed() const;

    /// `origin` with the results that need not be run again. See Journal::resume.
    RunRecord start(RunRecord origin, const std::string& code);

    /// If the journal cannot be written, the run goes on without it, and says so.
    /// `libraries` gives RunRecord::later_libraries, and is called only if the result is kept.
    void add(const CaseResult& result, double seconds,
             const std::function<std::map<std::string, std::string>()>& libraries);

    /// Once the reports are written. Removes a journal that the user did not name, unless it is still needed.
    void finish(const RunRecord& run);

private:
    std::string unnamed_path(const std::string& usual) const;
    bool open_in_current_folder(const RunRecord& origin);

    std::string named_;
    /// Empty if there is no journal, or if it is to lie in the current folder.
    std::string path_;
    std::optional<std::string> resumed_;
    std::optional<report::Journal> journal_;
    bool is_long_ = false;
    bool is_broken_ = false;
};

}  // namespace assay::cli
