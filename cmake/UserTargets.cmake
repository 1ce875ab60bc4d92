# What a project that adds assay as a subdirectory gets beside assay::plugin. Install.cmake exports the same.

# Where the program, the workers and the plug-ins are installed, laid out as in the build folder.
set(ASSAY_INSTALL_HOME lib/assay)

add_executable(assay::assay ALIAS assay)

# In an archive, so that a program's own main() takes its place.
get_target_property(parts_of_assay assay LINK_LIBRARIES)
add_library(assay_main_archive STATIC cli/main.cpp)
target_link_libraries(assay_main_archive PUBLIC ${parts_of_assay})
add_dependencies(assay_product assay_main_archive)

add_library(assay_main INTERFACE)
add_library(assay::main ALIAS assay_main)
target_link_libraries(assay_main INTERFACE assay_main_archive)
add_dependencies(assay_main assay_product)

set(is_program "$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>")
set(installed_home "$<INSTALL_PREFIX>/${ASSAY_INSTALL_HOME}")
target_sources(assay_main INTERFACE
    "$<BUILD_INTERFACE:$<${is_program}:${CMAKE_CURRENT_LIST_DIR}/linked_home.cpp>>"
    "$<INSTALL_INTERFACE:$<${is_program}:${installed_home}/linked_home.cpp>>")
target_compile_definitions(assay_main INTERFACE
    "$<BUILD_INTERFACE:ASSAY_LINKED_HOME=\"${PROJECT_BINARY_DIR}\">"
    "$<INSTALL_INTERFACE:ASSAY_LINKED_HOME=\"${installed_home}\">")

add_subdirectory(framework/gtest)

include(${CMAKE_CURRENT_LIST_DIR}/AssayDiscover.cmake)
