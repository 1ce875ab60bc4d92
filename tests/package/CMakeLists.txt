if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

assay_test(USES assay_device assay_test_support NEEDS assay_product)
assay_test_uses_program(package_test)
# A program that links the installed libraries needs their compiler, and their sanitizers if they have any.
target_compile_definitions(package_test PRIVATE
    CXX_COMPILER="${CMAKE_CXX_COMPILER}" CXX_FLAGS="${CMAKE_CXX_FLAGS}" CXX_LAUNCHER="${CMAKE_CXX_COMPILER_LAUNCHER}")

# The tests build the examples as projects of their own. This target only gives clang-tidy their compile commands.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*/*.c ${PROJECT_SOURCE_DIR}/examples/*/*.cpp)
add_executable(examples_for_lint EXCLUDE_FROM_ALL ${examples})
target_link_libraries(examples_for_lint PRIVATE assay::main assay::plugin assay::gtest GTest::gtest)
