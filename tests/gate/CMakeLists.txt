add_library(test_plugin_relu MODULE ${PROJECT_SOURCE_DIR}/examples/plugin/relu.c)
set_target_properties(test_plugin_relu PROPERTIES
    PREFIX "" OUTPUT_NAME relu LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/plugins)
target_link_libraries(test_plugin_relu PRIVATE assay_plugin_api)

assay_test(USES assay_report assay_test_support NEEDS assay_product test_plugin_faulty test_plugin_relu
                                                      test_plugin_unruly test_parts)
assay_test_uses_program(gate_test)
