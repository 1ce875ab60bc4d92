assay_test(USES assay_framework)
