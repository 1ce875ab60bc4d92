add_executable(many_cases many_cases.cpp ${PROJECT_SOURCE_DIR}/cli/main.cpp)
set_target_properties(many_cases PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
target_link_libraries(many_cases PRIVATE assay_cli assay_reference)

find_package(benchmark)
if(NOT TARGET benchmark::benchmark_main)
    message(STATUS "assay: leaving out its own benchmarks, which need Google Benchmark (libbenchmark-dev)")
    return()
endif()

add_executable(host_benchmarks elements.cpp references.cpp)
set_target_properties(host_benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
target_link_libraries(host_benchmarks PRIVATE assay_suites benchmark::benchmark_main)

if(TARGET assay_plugin_cl)
    assay_plugin(device_copy device_copy.cpp ../../backends/cl/api.cpp ../../backends/cl/devices.cpp ../../backends/cl/drivers.cpp)
    set_target_properties(assay_plugin_device_copy PROPERTIES
        EXCLUDE_FROM_ALL ON LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
    target_link_libraries(assay_plugin_device_copy PRIVATE assay_adapters_common ${ASSAY_OPENCL_LIBRARY})
    target_include_directories(assay_plugin_device_copy SYSTEM PRIVATE ${ASSAY_OPENCL_INCLUDE_DIR})
    target_include_directories(assay_plugin_device_copy PRIVATE
        $<TARGET_PROPERTY:assay_plugin_cl,INTERFACE_INCLUDE_DIRECTORIES>)
    target_compile_definitions(assay_plugin_device_copy PRIVATE CL_TARGET_OPENCL_VERSION=120)
endif()
