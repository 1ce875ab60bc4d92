// A variant as a device, which the runner cannot tell from any other.
#pragma once

#include "assay/tools/audit/engine/variant.hpp"

namespace assay::audit {

/// What the devices of one operator, type and profile share. Used by one thread.
struct ModelContext {
    const Profile& profile;
    bool moves_data;
    uint64_t seed = 0;
    Memo memo;
};

/// What every such device declares, apart from its profile.
const DeviceInfo& model_device_info();

/// It does not support a call that does not reach the variant. A legal implementation prints the freedoms
/// that it takes. `variant` and `context` must outlive it.
std::unique_ptr<Device> open_model_device(const Variant& variant, bool is_legal, ModelContext& context);

}  // namespace assay::audit
