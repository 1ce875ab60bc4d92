# Each folder holds what users made with one release. Its files never change: see docs/stability.md.
add_library(test_0_1_c_plugin MODULE 0.1/c_plugin.c)
target_include_directories(test_0_1_c_plugin PRIVATE 0.1/include)
add_library(test_0_1_cpp_plugin MODULE 0.1/cpp_plugin.cpp 0.1/layout.c)
target_link_libraries(test_0_1_cpp_plugin PRIVATE assay::plugin)
add_executable(test_0_1_suite 0.1/suite.cpp)
target_link_libraries(test_0_1_suite PRIVATE assay::main)

set(built ${CMAKE_CURRENT_BINARY_DIR}/0.1)
foreach(name c_plugin cpp_plugin suite)
    set_target_properties(test_0_1_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${built} RUNTIME_OUTPUT_DIRECTORY ${built})
endforeach()

assay_test(USES assay_device assay_test_support
           NEEDS assay_product test_0_1_c_plugin test_0_1_cpp_plugin test_0_1_suite)
file(GLOB tests CONFIGURE_DEPENDS *.cpp)
set_target_properties(compatibility_test PROPERTIES SOURCES "${tests}")
assay_test_uses_program(compatibility_test)
