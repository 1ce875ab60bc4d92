assay_registering_library(assay_fuzz USES assay_formats assay_report assay_suites assay_reference assay_test_support)
assay_unoptimised(assay_fuzz_archive)
# Some seeds are files of tests/formats/data.
target_compile_definitions(assay_fuzz_archive PRIVATE ASSAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

if(ASSAY_SANITIZE STREQUAL address)
    # Counting edges would slow the references' loops too much.
    set(counted assay_core assay_numeric assay_spec assay_device assay_dataset assay_results assay_suite assay_run
                assay_formats assay_report)
    assay_precompiled(assay_precompiled_counted ${ASSAY_COMMON_HEADERS})
    foreach(target ${counted})
        assay_use_precompiled(${target} assay_precompiled_counted)
    endforeach()
    foreach(target ${counted} assay_precompiled_counted)
        target_compile_options(${target} PRIVATE
            -fsanitize=fuzzer-no-link -fsanitize-coverage-ignorelist=${ASSAY_SANITIZER_IGNORES})
    endforeach()
    add_executable(assay-fuzz main.cpp)
    target_link_libraries(assay-fuzz PRIVATE assay_fuzz)
    target_link_options(assay-fuzz PRIVATE -fsanitize=fuzzer)
else()
    # Only so that the linter knows how to compile it.
    add_library(assay_fuzz_main OBJECT EXCLUDE_FROM_ALL main.cpp)
    target_link_libraries(assay_fuzz_main PRIVATE assay_fuzz)
endif()
