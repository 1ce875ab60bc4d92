# The same data cases, in a program that links assay::gtest and in one that forgets to.
add_library(test_gtest_cases_objects OBJECT programs/gtest_cases.cpp)
target_link_libraries(test_gtest_cases_objects PUBLIC assay_cli GTest::gmock)
assay_unoptimised(test_gtest_cases_objects)
foreach(program test_gtest_cases test_gtest_cases_unaware)
    add_executable(${program})
    target_link_libraries(${program} PRIVATE test_gtest_cases_objects)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
endforeach()
target_link_libraries(test_gtest_cases PRIVATE assay::gtest)

assay_test(WITHOUT programs USES assay_test_support
           NEEDS test_data_cases test_gtest_cases test_gtest_cases_unaware)
