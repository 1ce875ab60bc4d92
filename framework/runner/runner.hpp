// Runs a selection on several jobs, and outlives whatever a backend does.
#pragma once

#include "assay/framework/device/device.hpp"
#include "assay/framework/runner/options.hpp"
#include "assay/framework/runner/result.hpp"
#include "assay/framework/runner/selection.hpp"

namespace assay {

/// Hears of a run as it goes, from any thread but from one at a time.
struct RunListener {
    /// A backend's device is open for the first time.
    std::function<void(const DeviceRecord&)> opened;
    /// A case has ended. The listener may add to the result, its rerun command for one.
    std::function<void(CaseResult&)> finished;
};

/// `backends` are those that the selection names, in its order. If the run is interrupted, stops at an error
/// or gives up a backend that keeps failing to start, the record is incomplete and says why.
RunRecord run(const Selection& selection, const std::vector<Backend>& backends, const RunOptions& options,
              const RunListener& listener = {});

}  // namespace assay
