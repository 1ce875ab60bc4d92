// What the devices of both APIs have in common.
#pragma once

#include "assay/backends/gpu/installed_drivers.hpp"
#include "assay/backends/gpu/job.hpp"

namespace assay::backends::gpu {

struct Candidate {
    /// In the order of preference.
    enum Kind { gpu, accelerator, cpu, mesa_llvmpipe, mesa_softpipe };

    std::string name;
    Kind kind = gpu;

    /// Mesa's software drivers are known by their names, since they may claim to be GPUs.
    Candidate(std::string device_name, Kind claimed);

    bool is_software() const { return kind >= cpu; }
};

/// The position of the device that `wanted` asks for: digits are an index, and other text is a part of a
/// name in any letter case. Of several that match, the first of the best kind wins. If there is no device
/// and no dropout, plugin::Unsupported says `advice`. Unless a device is asked for, it is an error if a
/// dropout is broken, or if the choice would fall from one to a software device.
size_t choose_device(const std::vector<Candidate>& candidates, std::string_view wanted,
                     const std::string& advice, const std::vector<Dropout>& dropouts = {});

std::vector<std::string> names_of(const std::vector<Candidate>& candidates);

/// The members for plugin::backend_of that need no API.
class Device {
public:
    void validate(const Call& call) const { plan(call); }
    static void infer(const Call& call) { Operators::check(call); }

protected:
    /// A constructor calls this once it has its device.
    void describe(assay_device_info& info, const std::string& name, const std::string& driver,
                  const char* profile, const Limits& limits);
    const Limits& limits() const { return limits_; }
    Job plan(const Call& call) const { return {call, limits_}; }

private:
    Limits limits_;
};

}  // namespace assay::backends::gpu
