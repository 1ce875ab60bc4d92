assay_registering_library(assay_fuzz USES assay_formats assay_report assay_suites assay_reference assay_test_support)
assay_unoptimised(assay_fuzz_archive)

if(ASSAY_SANITIZE STREQUAL address)
    # Counting edges would slow the references' loops too much.
    foreach(target assay_core assay_framework assay_formats assay_report)
        target_compile_options(${target} PRIVATE
            -fsanitize=fuzzer-no-link -fsanitize-coverage-ignorelist=${ASSAY_SANITIZER_IGNORES})
    endforeach()
    add_executable(assay-fuzz main.cpp)
    target_link_libraries(assay-fuzz PRIVATE assay_fuzz)
    target_link_options(assay-fuzz PRIVATE -fsanitize=fuzzer)
endif()
