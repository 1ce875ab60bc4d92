cmake_minimum_required(VERSION 3.22)
project(assay_operators_example LANGUAGES C CXX)

if(NOT TARGET assay::main)
    find_package(assay REQUIRED)
endif()

# The code under test: a backend with one operator that assay does not have.
add_library(mish_backend MODULE mish_backend.cpp)
target_link_libraries(mish_backend PRIVATE assay::plugin)
target_compile_features(mish_backend PRIVATE cxx_std_20)

# The tests, with the whole of assay's command line.
add_executable(my_tests mish_suite.cpp sum_tests.cpp)
target_link_libraries(my_tests PRIVATE assay::main)
add_dependencies(my_tests mish_backend)

enable_testing()
assay_add_tests(my_tests ARGS --plugin $<TARGET_FILE:mish_backend> --filter "/(Mish|Sums)/")
