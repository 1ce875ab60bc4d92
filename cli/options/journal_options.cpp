#include "assay/cli/options/journal_options.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "assay/cli/program/command.hpp"
#include "assay/cli/program/shell.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/core/text.hpp"
#include "assay/framework/numeric/random.hpp"
#include "assay/framework/results/wording.hpp"

namespace assay::cli {
namespace {

namespace fs = std::filesystem;

/// Of the files NAME and NAME.NUMBER, the one that was written last.
std::string latest_of(const fs::path& usual) {
    const std::string prefix = usual.filename().string() + ".";
    fs::path latest = usual;
    std::error_code ignored;
    for (const fs::path& path : fs::directory_iterator(fs::absolute(usual).parent_path(), ignored)) {
        const std::string name = path.filename();
        // A file that is missing has the least time.
        if (name.starts_with(prefix) && parse_integer(name.substr(prefix.size())) &&
            fs::last_write_time(path, ignored) > fs::last_write_time(latest, ignored)) {
            latest = usual.parent_path() / name;
        }
    }
    return latest;
}

}  // namespace

void JournalOptions::declare(Options& options) {
    options.heading("Long runs");
    options.value("--journal", "FILE",
                  "Keep each result here as it comes. Default: the first report's name with .journal, until "
                  "the run is complete",
                  store(named_));
    options.writes("the journal");
    options.optional_value("--resume", "JOURNAL", "Run only the cases that the journal lacks",
                           store(resumed_));
    options.writes("the journal");
}

void JournalOptions::choose_file(const Outputs& outputs, bool is_long) {
    is_long_ = is_long;
    if (resumed_ && !resumed_->empty()) {
        if (!named_.empty() && named_ != *resumed_) {
            throw InputError("--journal and --resume name different files");
        }
        named_ = *resumed_;
    }
    const std::optional<std::string> report = outputs.first_file();
    path_ = named_.empty() && report ? unnamed_path(*report + ".journal") : named_;
    if (!named_.empty() && !resumed_ && report::Journal::is_unfinished(named_)) {
        throw InputError(fmt::format(
            "the journal '{}' holds an unfinished run: give --resume to go on, or remove it to start anew",
            named_));
    }
    if (outputs.writes(path_)) {
        throw InputError(fmt::format("a report would replace the journal '{}'", path_));
    }
    if (path_.empty() && resumed_ && !is_long) {
        throw InputError("--resume needs the --journal or the report file of the run that was cut short");
    }
}

/// A run that starts anew leaves unfinished journals alone, and takes the next of NAME, NAME.2 and NAME.3.
/// One that goes on takes that which was written last.
std::string JournalOptions::unnamed_path(const std::string& usual) const {
    if (resumed_) {
        return latest_of(usual);
    }
    std::string path = usual;
    for (size_t number = 2; report::Journal::is_unfinished(path); ++number) {
        path = fmt::format("{}.{}", usual, number);
    }
    if (path != usual) {
        notify(fmt::format(
            "the unfinished run in {} is kept, and this one starts anew. To go on with it, give {}", usual,
            shell_command({"--resume", usual})));
    }
    return path;
}

std::optional<uint64_t> JournalOptions::resumed_seed() const {
    if (resumed_ && path_.empty()) {
        throw InputError("--resume with --seed random needs the journal's name, or the seed that was drawn");
    }
    return resumed_ ? report::Journal::seed_in(path_) : std::nullopt;
}

/// The name follows the run, so that --resume finds it and another run in this folder leaves it alone.
bool JournalOptions::open_in_current_folder(const RunRecord& origin) {
    const RunIdentity& identity = origin.identity;
    Random hash = Random(origin.seed)
                      .fork(fmt::format("{} {} {}/{}", identity.selection, identity.settings,
                                        identity.shard.index, identity.shard.count));
    for (const DeviceRecord& device : origin.devices) {
        hash = hash.fork(device.name).fork(device.driver).fork(device.profile);
    }
    try {
        journal_.emplace(unnamed_path(fmt::format("assay-{:08x}.journal", hash.bits(0) >> 32)));
    } catch (const InputError& error) {
        if (resumed_) {
            throw;
        }
        notify(
            fmt::format("{}; the run goes on, but cannot be resumed without --journal FILE", error.what()));
    }
    return journal_.has_value();
}

RunRecord JournalOptions::start(RunRecord origin, const std::string& code) {
    if (!path_.empty()) {
        journal_.emplace(path_);
    } else if (!is_long_ || !open_in_current_folder(origin)) {
        return origin;
    }
    if (resumed_) {
        RunRecord earlier = journal_->resume(std::move(origin), code);
        notify(
            fmt::format("{} holds {}", journal_->path(), report::count_of(earlier.results.size(), "result")));
        return earlier;
    }
    journal_->begin(origin, code);
    if (is_long_) {
        // A driver that hangs may take the machine with it, and leave no chance to say this later.
        notify(fmt::format("results are kept in {}, for --resume", journal_->path()));
    }
    return origin;
}

void JournalOptions::add(const CaseResult& result, double seconds,
                         const std::function<std::map<std::string, std::string>()>& libraries) {
    // What --skips lists costs nothing, and may have changed when the run goes on.
    const bool is_listed = result.status == Status::skipped && result.seconds == 0;
    try {
        if (journal_ && !is_broken_ && !is_listed) {
            journal_->add_libraries(libraries());
            journal_->add(result, seconds);
        }
    } catch (const InputError& error) {
        is_broken_ = true;
        notify(fmt::format("{}; the run goes on without it", error.what()));
    }
}

void JournalOptions::finish(const RunRecord& run) {
    if (journal_ && named_.empty() && run.complete()) {
        journal_->remove();
    } else if (journal_ && !is_broken_) {
        journal_->end(run);
    }
    if (journal_ && is_long_ && run.not_run > 0) {
        notify("to go on from here, repeat the command with " +
               shell_command({"--resume", journal_->path(), "--seed", std::to_string(run.seed)}));
    }
}

}  // namespace assay::cli
