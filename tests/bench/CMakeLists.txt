assay_test(USES assay_device assay_test_support
           NEEDS assay assay-worker test_plugin_faulty test_plugin_timed test_plugin_timed_host)
assay_test_uses_program(bench_test)

add_test(NAME bench/Script COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/script_test.py)
set_tests_properties(bench/Script PROPERTIES LABELS bench ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts/lib)
