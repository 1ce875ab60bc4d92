assay_test(USES assay_test_support NEEDS test_data_cases)
