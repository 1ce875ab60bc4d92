assay_library(assay_datasets USES assay_suite)
