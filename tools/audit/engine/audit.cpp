#include "assay/tools/audit/engine/audit.hpp"

#include <atomic>
#include <mutex>

#include "assay/framework/core/error.hpp"
#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/core/jobs.hpp"
#include "assay/framework/core/out_of_memory.hpp"
#include "assay/tools/audit/engine/measure.hpp"

namespace assay::audit {
namespace {

std::vector<Profile> distinct_profiles(const std::vector<std::string>& texts, AuditRecord& record) {
    std::vector<Profile> profiles;
    for (const std::string& text : texts.empty() ? Profile::built_in_names() : texts) {
        const Profile profile = Profile::parse(text);
        const auto equal = std::ranges::find_if(profiles, [&](Profile renamed) {
            renamed.text = profile.text;
            return renamed == profile;
        });
        if (equal == profiles.end()) {
            profiles.push_back(profile);
            record.profiles.push_back(profile.text);
        } else if (equal->text != profile.text) {
            record.equal_profiles[profile.text] = equal->text;
        }
    }
    return profiles;
}

void check_names(const std::vector<std::string>& names, const std::vector<Subject>& subjects) {
    for (const std::string& name : names) {
        const auto has_it = [&](const Subject& subject) {
            const Variants wanted = variants_of(subject.op, {name});
            return !wanted.faults.empty() || !wanted.legal.empty();
        };
        if (std::ranges::none_of(subjects, has_it)) {
            throw InputError("'" + name +
                             "' names no fault or legal implementation of the selected operators");
        }
    }
}

std::vector<Subject> shard_of(std::vector<Subject> all, Shard shard) {
    std::vector<Subject> part;
    for (size_t index = shard.index; index < all.size(); index += shard.count) {
        part.push_back(std::move(all[index]));
    }
    return part;
}

/// Gives each job one subject under one profile at a time, so that no result depends on the number of jobs.
class Tasks {
public:
    Tasks(const std::vector<Subject>& subjects, const std::vector<Profile>& profiles,
          const AuditOptions& options)
        : subjects_(subjects),
          profiles_(profiles),
          options_(options),
          results_(subjects.size() * profiles.size()) {
        for (const Subject& subject : subjects) {
            total_ += subject.cases.size() * profiles.size() * options.seeds;
        }
    }

    void run(AuditRecord& record) {
        run_jobs(std::min(options_.jobs, results_.size()), [this] { work(); });
        for (std::optional<SubjectResult>& result : results_) {
            if (result) {
                record.subjects.push_back(std::move(*result));
            }
        }
        record.stop_reasons = stop_reasons_;
    }

private:
    void work() {
        try {
            for (size_t task = next_++; task < results_.size(); task = next_++) {
                results_[task] =
                    measure(subjects_[task / profiles_.size()], profiles_[task % profiles_.size()], options_,
                            [this](size_t cases) { advance(cases); });
            }
        } catch (const Interrupted&) {
            stop("interrupted");
        } catch (const std::exception& error) {
            stop(reason_of(error));
        }
    }

    void advance(size_t cases) {
        const std::lock_guard lock(mutex_);
        done_ += cases;
        if (options_.progress) {
            options_.progress(done_, total_);
        }
    }

    void stop(const std::string& why) {
        const std::lock_guard lock(mutex_);
        next_ = results_.size();
        if (stop_reasons_.empty()) {
            stop_reasons_.push_back(why);
        }
    }

    const std::vector<Subject>& subjects_;
    const std::vector<Profile>& profiles_;
    const AuditOptions& options_;
    std::vector<std::optional<SubjectResult>> results_;
    std::atomic<size_t> next_ = 0;
    std::mutex mutex_;
    size_t done_ = 0;
    size_t total_ = 0;
    std::vector<std::string> stop_reasons_;
};

}  // namespace

AuditRecord run_audit(const Selection& selection, const AuditOptions& options) {
    const auto start = std::chrono::steady_clock::now();
    AuditRecord record{.seed = options.seed, .seeds = options.seeds, .first_catch = options.first_catch};
    const std::vector<Profile> profiles = distinct_profiles(options.profiles, record);
    std::vector<Subject> subjects = subjects_of(selection);
    check_names(options.only, subjects);
    record.may_be_empty = options.shard.index >= subjects.size() && !subjects.empty();
    subjects = shard_of(std::move(subjects), options.shard);

    Tasks(subjects, profiles, options).run(record);
    record.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return record;
}

}  // namespace assay::audit
