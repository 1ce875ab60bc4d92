assay_library(assay_check USES assay_device PRIVATE fmt::fmt)
