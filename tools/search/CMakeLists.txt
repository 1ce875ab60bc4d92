assay_registering_library(assay_search USES assay_cli PRIVATE assay_formats fmt::fmt)
