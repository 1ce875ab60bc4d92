// A bundle is a folder with all that is known of one failure. docs/bundles.md describes its files.
#pragma once

#include <map>

#include "assay/framework/results/result.hpp"
#include "assay/framework/suite/replay.hpp"

namespace assay::formats {

inline constexpr const char* manifest_name = "assay-bundle.json";
inline constexpr int bundle_version = 1;

/// Of the run that a failure was part of.
struct BundleOrigin {
    /// Of assay.
    std::string version;
    uint64_t seed = 0;
    size_t iterations = 1;
    DeviceRecord device;
    std::string rerun;
    std::string replay;
};

struct Bundle {
    /// For its folder. It follows from the content, so the same failure has the same name.
    std::string name;
    /// The content of each, by name.
    std::map<std::string, std::string> files;
};

Bundle make_bundle(const CaseResult& result, const Evidence& evidence, const BundleOrigin& origin);

/// No more than the bundle's bytes, and known without making it.
uint64_t least_bundle_size(const Evidence& evidence);

struct ReadBundle {
    StoredFailure failure;
    DeviceRecord device;
};

/// `path` is the folder, or a manifest in it. Reads no file outside that folder. Throws InputError.
ReadBundle read_bundle(const std::string& path);

/// Whether it holds only letters, digits and "_.-", and does not begin with a dot.
bool is_plain_name(std::string_view name);

/// Of a tensor's elements, as the manifest gives it.
std::string checksum_of(const Tensor& tensor);

}  // namespace assay::formats
