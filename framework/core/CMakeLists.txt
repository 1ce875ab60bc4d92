assay_library(assay_core PRIVATE Threads::Threads)
