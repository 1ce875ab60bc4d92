#pragma once

#include <cstdint>
#include <vector>

namespace assay {

using Bytes = std::vector<uint8_t>;

}  // namespace assay
