assay_test(USES assay_search assay_reference assay_suites assay_test_support
           NEEDS assay assay-worker test_plugin_faulty)
assay_test_uses_program(search_test)
if(TARGET assay_plugin_onednn)
    add_dependencies(search_test assay_plugin_onednn)
    target_compile_definitions(search_test PRIVATE ASSAY_HAS_ONEDNN)
endif()
