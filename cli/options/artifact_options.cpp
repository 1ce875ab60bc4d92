#include "assay/cli/options/artifact_options.hpp"

#include <fmt/core.h>

#include "assay/cli/program/command.hpp"
#include "assay/cli/program/values.hpp"
#include "assay/formats/bundle/bundle_folder.hpp"
#include "assay/framework/core/error.hpp"
#include "assay/framework/core/text.hpp"
#include "assay/report/console/case_text.hpp"
#include "assay/report/files/launcher_text.hpp"

namespace assay::cli {
namespace {

using report::count_of;

constexpr size_t most_causes_named = 5;
/// What bundles leave free on their disk, for the journal and the reports.
constexpr uint64_t reserve = uint64_t{16} << 20;
constexpr uint64_t reserve_per_case = 4096;

std::string causes_text(std::vector<std::string> causes) {
    if (causes.empty()) {
        return "every cause has a bundle";
    }
    const size_t count = causes.size();
    if (count > most_causes_named) {
        causes.resize(most_causes_named);
        causes.emplace_back("...");
    }
    return fmt::format("no bundle for {}: {}", count_of(count, "cause"), join(causes, "; "));
}

}  // namespace

void ArtifactOptions::declare_folder(Options& options, std::string help) {
    options.value("--artifacts", "DIR", std::move(help), [this](const std::string& text) {
        if (text.empty()) {
            throw InputError("expected a folder");
        }
        path_ = text;
    });
}

void ArtifactOptions::declare(Options& options) {
    declare_folder(options,
                   "Keep a bundle of each failure here: tensors, error map, kernels. A driver's defect gets "
                   "a C program");
    options.value("--artifacts-limit", "SIZE",
                  "For all bundles in DIR. New causes come before repeats. Default: " + size_text(limit_),
                  [this](const std::string& text) { limit_ = parse_size(text); });
}

bool ArtifactOptions::start(size_t cases) {
    if (!path_.empty()) {
        folder_ = std::make_shared<formats::BundleFolder>(path_, limit_, reserve + cases * reserve_per_case);
    }
    return folder_ != nullptr;
}

void ArtifactOptions::keep(CaseResult& result, const Evidence& evidence, formats::BundleOrigin origin) const {
    origin.rerun = report::without_launcher(origin.rerun);
    origin.replay = report::without_launcher(origin.replay);
    result.bundle = folder_->add(report::likely_cause(result), formats::least_bundle_size(evidence),
                                 [&] { return formats::make_bundle(result, evidence, origin); });
}

void ArtifactOptions::finish(RunRecord& run) const {
    for (CaseResult& result : run.results) {
        // A resumed run's journal may name one that made room before the run was cut short.
        std::error_code error;
        if (folder_ && !result.bundle.empty() && !std::filesystem::exists(result.bundle, error)) {
            result.bundle.clear();
        }
    }
}

void ArtifactOptions::tell() const {
    if (!folder_) {
        return;
    }
    const formats::BundleFolder::Account account = folder_->account();
    if (account.kept > 0) {
        notify(fmt::format("kept {} in {}, where bundles now take {}", count_of(account.kept, "bundle"),
                           path_, size_text(account.bytes)));
    }
    if (account.left_out == 0) {
        return;
    }
    std::vector<std::string> reasons;
    if (account.limit_was_reached) {
        reasons.push_back("--artifacts-limit is " + size_text(limit_));
        if (account.earlier_bytes > 0) {
            reasons.back() += ", and earlier runs take " + size_text(account.earlier_bytes);
        }
    }
    if (!account.error.empty()) {
        reasons.push_back(account.error);
    }
    notify(fmt::format("left out {} ({}); {}", count_of(account.left_out, "bundle"), join(reasons, "; "),
                       causes_text(account.lost_causes)));
}

}  // namespace assay::cli
