// The options that keep a bundle for each failure.
#pragma once

#include <memory>

#include "assay/cli/program/options.hpp"
#include "assay/framework/results/result.hpp"

namespace assay {
struct Evidence;
}
namespace assay::formats {
class BundleFolder;
struct BundleOrigin;
}  // namespace assay::formats

namespace assay::cli {

class ArtifactOptions {
public:
    void declare(Options& options);
    /// --artifacts alone.
    void declare_folder(Options& options, std::string help);

    /// Empty if none was given.
    const std::string& path() const { return path_; }

    /// Whether bundles are wanted. Throws InputError if they are, and cannot be kept.
    bool start(size_t cases);
    /// Sets the result's `bundle` if there is room for one. Any thread may call it.
    void keep(CaseResult& result, const Evidence& evidence, formats::BundleOrigin origin) const;
    /// Takes the bundles that had to make room out of the results.
    void finish(RunRecord& run) const;
    /// Says what was kept and what was left out.
    void tell() const;

private:
    std::string path_;
    uint64_t limit_ = uint64_t{256} << 20;
    std::shared_ptr<formats::BundleFolder> folder_;
};

}  // namespace assay::cli
