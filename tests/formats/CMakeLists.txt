find_package(ZLIB REQUIRED)
assay_test(USES assay_formats assay_reference assay_suites assay_test_support ZLIB::ZLIB)
