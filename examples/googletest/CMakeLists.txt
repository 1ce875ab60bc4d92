cmake_minimum_required(VERSION 3.22)
project(assay_googletest_example LANGUAGES C CXX)

if(NOT TARGET assay::gtest)
    find_package(assay REQUIRED COMPONENTS gtest)
endif()
find_package(GTest REQUIRED)
include(GoogleTest)
enable_testing()

# An ordinary GoogleTest program, with GoogleTest's main().
add_executable(matmul_tests matmul_tests.cpp)
target_link_libraries(matmul_tests PRIVATE assay::gtest GTest::gtest_main)
gtest_discover_tests(matmul_tests NO_PRETTY_VALUES)

# The other way round: assay's main() runs data cases that use GoogleTest's assertions.
add_executable(matmul_cases matmul_cases.cpp)
target_link_libraries(matmul_cases PRIVATE assay::main assay::gtest GTest::gtest)
assay_add_tests(matmul_cases ARGS --filter /Multiply/)
