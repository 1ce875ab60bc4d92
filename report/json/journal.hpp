// The results of a run, on disk as they come. docs/long-runs.md describes the format.
#pragma once

#include <chrono>

#include "assay/framework/device/worker/file_descriptor.hpp"
#include "assay/framework/results/result.hpp"

namespace assay::report {

/// Every function throws InputError that names the file.
class Journal {
public:
    /// Creates the file if there is none, and keeps other runs from it. Refuses a file that is no journal.
    explicit Journal(std::string path);

    /// Nothing if the file is missing, empty or damaged. It never throws.
    static std::optional<uint64_t> seed_in(const std::string& path);

    /// Whether the path names an ordinary file that begins as a journal does.
    static bool is_at(const std::string& path);

    /// What a journal holds, of whichever run it is, as the record of a run that may be incomplete.
    static RunRecord read(const std::string& path);

    /// Whether it holds results of a run that stopped before its end. A damaged one counts as such.
    static bool is_unfinished(const std::string& path);

    const std::string& path() const { return path_; }

    /// Empties the journal for a run. `code` stands for the plug-ins and how they are started.
    void begin(const RunRecord& origin, const std::string& code);

    /// Gives `origin` the results that the journal holds and the time that they took, and goes on after
    /// them. Refuses the journal of another run, and leaves it as it is. An empty one is begun.
    RunRecord resume(RunRecord origin, const std::string& code);

    /// `seconds` count from the start of the run.
    void add(const CaseResult& result, double seconds);

    /// Notes those of RunRecord::later_libraries that it does not have yet. Call it before a result is added.
    void add_libraries(const std::map<std::string, std::string>& libraries);

    /// Keeps the run's incidents, and says whether it is complete.
    void end(const RunRecord& run);

    void remove() const;

private:
    void append(const std::string& line);
    void cut_to(size_t size);
    [[noreturn]] void fail(const std::string& message) const;

    std::string path_;
    FileDescriptor file_;
    size_t results_ = 0;
    size_t incidents_ = 0;
    std::map<std::string, std::string> libraries_;
    std::chrono::steady_clock::time_point last_synced_;
};

}  // namespace assay::report
