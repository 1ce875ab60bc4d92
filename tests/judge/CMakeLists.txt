assay_test(USES assay::gtest assay_suites assay_test_support NEEDS assay)
