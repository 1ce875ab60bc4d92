assay_test(USES assay_test_support)
