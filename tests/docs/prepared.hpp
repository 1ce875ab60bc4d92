#pragma once

#include "assay/tests/support/scratch_folder.hpp"

namespace assay::test {

/// Makes the files that the manual's commands read, and links to the checkout's folders. A command that
/// names a new file needs it here.
void prepare_files(const ScratchFolder& folder);

}  // namespace assay::test
