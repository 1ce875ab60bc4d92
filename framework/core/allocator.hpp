#pragma once

namespace assay {

/// Lets malloc reuse blocks of up to 32 MB. It would start by giving each back to the kernel, and a trial
/// would then spend a third of its time on page faults.
void keep_freed_memory();

}  // namespace assay
