find_package(CLI11 2.1 REQUIRED)
find_package(fmt REQUIRED)
assay_registering_library(assay_cli WITHOUT memory USES assay_framework assay_report
                          PRIVATE assay_formats CLI11::CLI11 fmt::fmt)
set_source_files_properties(program/program.cpp PROPERTIES COMPILE_DEFINITIONS ASSAY_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to compile and need not be fast. But the linker gives the whole program this file's copies of
# std::string's functions, so -O0 would slow everything.
set_source_files_properties(program/parser.cpp PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)

add_executable(assay main.cpp memory/checked_new.cpp)
target_link_libraries(assay PRIVATE assay_cli assay_tools assay_reference assay_suites)

# Makes `target` depend on all that `folder` and its subfolders build by default.
function(assay_depend_on_folder target folder)
    get_directory_property(members DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(member ${members})
        get_target_property(excluded ${member} EXCLUDE_FROM_ALL)
        if(NOT excluded)
            add_dependencies(${target} ${member})
        endif()
    endforeach()
    get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
    foreach(subfolder ${subfolders})
        assay_depend_on_folder(${target} ${subfolder})
    endforeach()
endfunction()

# The program with its workers and plug-ins, without the tests, which are declared later.
add_custom_target(assay_product)
assay_depend_on_folder(assay_product ${PROJECT_SOURCE_DIR})
