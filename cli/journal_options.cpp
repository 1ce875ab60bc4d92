#include "assay/cli/journal_options.hpp"

#include <fmt/core.h>

#include "assay/cli/command.hpp"
#include "assay/cli/shell.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/tensor/random.hpp"
#include "assay/report/text.hpp"

namespace assay::cli {

void JournalOptions::declare(Options& options) {
    options.heading("Long runs");
    options.value("--journal", "FILE",
                  "Keep each result here as it comes. Default: the first report's name with .journal, until "
                  "the run is complete",
                  store(named_));
    options.optional_value("--resume", "JOURNAL", "Run only the cases that the journal lacks",
                           store(resumed_));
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
    path_ = named_.empty() && report ? *report + ".journal" : named_;
    if (!path_.empty() && outputs.replaces(path_)) {
        throw InputError(fmt::format("a report would replace the journal '{}'", path_));
    }
    if (path_.empty() && resumed_ && !is_long) {
        throw InputError("--resume needs the --journal or the report file of the run that was cut short");
    }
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
        journal_.emplace(fmt::format("assay-{:08x}.journal", hash.bits(0) >> 32));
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

void JournalOptions::add(const CaseResult& result, double seconds) {
    // What --skips lists costs nothing, and may have changed when the run goes on.
    const bool is_listed = result.status == Status::skipped && result.seconds == 0;
    try {
        if (journal_ && !is_broken_ && !is_listed) {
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
    } else if (journal_ && is_long_ && !run.complete()) {
        notify("to go on from here, repeat the command with " +
               shell_command({"--resume", journal_->path(), "--seed", std::to_string(run.seed)}));
    }
}

}  // namespace assay::cli
