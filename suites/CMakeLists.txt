find_package(fmt REQUIRED)
assay_registering_library(assay_suites USES assay_framework assay_datasets assay_reference PRIVATE fmt::fmt)
