assay_library(assay_suite USES assay_graph assay_results PRIVATE fmt::fmt)
