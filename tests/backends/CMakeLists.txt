assay_test(USES assay_backends_common assay_gpu assay_suites assay_test_support
           NEEDS assay_product test_drivers test_plugin_tamper)
