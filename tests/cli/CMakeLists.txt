assay_test(USES assay_cli assay_tools assay_test_support NEEDS assay assay-worker test_plugin_faulty)
if(TARGET assay_plugin_cl)
    add_dependencies(cli_test assay_plugin_cl)
endif()
