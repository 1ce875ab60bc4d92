assay_library(assay_run USES assay_suite PRIVATE fmt::fmt)
