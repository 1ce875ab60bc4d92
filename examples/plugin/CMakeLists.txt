cmake_minimum_required(VERSION 3.22)
project(relu C)

if(NOT TARGET assay::plugin)
    find_package(assay 0.1 REQUIRED COMPONENTS plugin)
endif()

add_library(relu MODULE relu.c)
set_target_properties(relu PROPERTIES PREFIX "")
target_link_libraries(relu PRIVATE assay::plugin)

enable_testing()
add_test(NAME relu COMMAND assay::assay --plugin $<TARGET_FILE:relu> --skips ${CMAKE_CURRENT_SOURCE_DIR}/skips.txt
                                --fail-on-skip)
