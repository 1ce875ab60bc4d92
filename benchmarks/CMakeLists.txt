add_executable(many_cases many_cases.cpp ${PROJECT_SOURCE_DIR}/cli/main.cpp)
set_target_properties(many_cases PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(many_cases PRIVATE assay_cli assay_reference)

find_package(benchmark)
if(NOT TARGET benchmark::benchmark_main)
    message(STATUS "assay: leaving out its own benchmarks, which need Google Benchmark (libbenchmark-dev)")
    return()
endif()

add_executable(host_benchmarks elements.cpp references.cpp)
set_target_properties(host_benchmarks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(host_benchmarks PRIVATE assay_suites benchmark::benchmark_main)
