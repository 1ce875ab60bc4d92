assay_library(assay_graph USES assay_check assay_dataset PRIVATE fmt::fmt)
