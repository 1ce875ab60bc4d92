assay_library(assay_spec ON_TARGET call.cpp USES assay_numeric)
