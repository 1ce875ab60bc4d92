add_subdirectory(harnesses)
assay_test(WITHOUT harnesses USES assay_fuzz)
