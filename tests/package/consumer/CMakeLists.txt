# A project that takes assay from the git repository REPOSITORY, and builds the examples against it.
cmake_minimum_required(VERSION 3.22)
project(consumer C CXX)

include(FetchContent)
FetchContent_Declare(assay GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${TAG})
FetchContent_MakeAvailable(assay)

enable_testing()
add_subdirectory(${assay_SOURCE_DIR}/examples/plugin plugin)
add_subdirectory(${assay_SOURCE_DIR}/examples/operators operators)
add_subdirectory(${assay_SOURCE_DIR}/examples/googletest googletest)
