#include "assay/framework/run/attempt.hpp"

#include <cfenv>

#include "assay/framework/core/interrupt.hpp"
#include "assay/framework/core/out_of_memory.hpp"
#include "assay/framework/results/known_results.hpp"

namespace assay {

CaseResult result_before_running(const Case& which, const std::string& backend, const KnownResults* known) {
    const bool has_type = !which.test().body && which.row().find("type") != nullptr;
    CaseResult result{backend + "/" + which.name(), backend, which.test().fixture->op,
                      has_type ? to_string(which.type()) : ""};
    result.computes = which.test().kind == Test::Kind::run || !which.test().has_operator();
    result.expected = which.test().expectation(which.row(), backend);
    std::optional<std::string> skip_reason =
        known != nullptr ? known->skip_reason(result.name) : std::nullopt;
    if (result.expected && result.expected->status == Status::skipped) {
        skip_reason = "disabled: " + result.expected->reason;
    }
    if (skip_reason) {
        result.status = Status::skipped;
        result.skip_reason = *skip_reason;
    }
    return result;
}

void attempt(const Case& which, std::optional<PreparedCase>& prepared, std::unique_ptr<Device>& device,
             const Profile& profile, const RunOptions& options, CaseResult& result, Evidence* evidence) {
    using Seconds = std::chrono::duration<double>;
    const auto start = std::chrono::steady_clock::now();
    // A search has no jobs that would see to this.
    std::fesetenv(FE_DFL_ENV);
    bool is_sound = false;
    try {
        device->begin_case(Seconds(options.timeout_seconds));
        execute(prepared ? *prepared : prepared.emplace(which, options.seed), *device, profile, options,
                result, evidence);
        is_sound = result.failure_kind != backend_error;
    } catch (const DeviceLost& lost) {
        // The signal that interrupts us may have reached the worker first.
        throw_if_interrupted();
        result.status = lost.timed_out ? Status::timed_out : Status::crashed;
        result.failure_kind = lost.timed_out ? "timed out" : "crashed";
        result.errors.emplace_back(lost.what());
    } catch (const DeviceUnavailable&) {
        device.reset();
        throw;
    } catch (const std::bad_alloc&) {
        prepared.reset();
        device.reset();
        throw OutOfMemory(result.name);
    } catch (const std::exception& error) {
        result.status = Status::failed;
        result.failure_kind = "broken case";
        result.errors.push_back(std::string("the case could not be judged: ") + error.what());
    }
    result.output = device->take_output();
    if (!is_sound) {
        device.reset();
    }
    result.seconds = Seconds(std::chrono::steady_clock::now() - start).count();
}

}  // namespace assay
