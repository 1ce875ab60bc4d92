assay_test(USES assay_framework assay_test_support NEEDS assay assay-worker assay_adapters)
