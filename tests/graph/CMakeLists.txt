assay_test(USES assay_suites assay_reference)
