assay_library(assay_dataset USES assay_spec PRIVATE fmt::fmt)
