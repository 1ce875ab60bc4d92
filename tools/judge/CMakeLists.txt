assay_registering_library(assay_judge USES assay_cli PRIVATE assay_formats fmt::fmt)
