assay_test(USES assay_cli assay_test_support NEEDS assay assay-worker test_plugin_faulty)

# Gives the tests of another folder what program.hpp declares.
function(assay_test_uses_program target)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/program.cpp)
    target_include_directories(${target} PRIVATE $<TARGET_PROPERTY:cli_test,INTERFACE_INCLUDE_DIRECTORIES>)
endfunction()
