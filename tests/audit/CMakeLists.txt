assay_test(USES assay_audit assay_suites assay_report assay_test_support NEEDS assay)
