# Nothing here is compiled with assay. A user's program compiles it against the GoogleTest that it links itself.
add_library(assay_gtest INTERFACE)
add_library(assay::gtest ALIAS assay_gtest)
target_include_directories(assay_gtest INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
target_link_libraries(assay_gtest INTERFACE assay_framework assay_reference)

set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
target_sources(assay_gtest INTERFACE
    "$<BUILD_INTERFACE:$<${is_program}:${CMAKE_CURRENT_SOURCE_DIR}/assertions_in_cases.cpp>>"
    "$<INSTALL_INTERFACE:$<${is_program}:$<INSTALL_PREFIX>/${ASSAY_INSTALL_HOME}/assertions_in_cases.cpp>>")
