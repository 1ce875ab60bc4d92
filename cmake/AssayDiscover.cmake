# assay_add_tests(<target> [PREFIX <text>] [ARGS <argument>...] [PROPERTIES <name> <value>...])
#
# Registers the cases of a program that links assay::main with CTest: one test for each backend and operator
# or data suite, named <PREFIX><backend>/<operator>. ARGS select cases and backends, and are passed both when
# listing and when running. The program is asked each time that CTest starts, so the list is never stale.
# A test all of whose cases the backend lacks is skipped.

function(assay_add_tests target)
    cmake_parse_arguments(PARSE_ARGV 1 ARG "" "PREFIX" "ARGS;PROPERTIES")
    if(ARG_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "assay_add_tests: unexpected '${ARG_UNPARSED_ARGUMENTS}'")
    endif()
    if(NOT DEFINED ARG_PREFIX)
        set(ARG_PREFIX "${target}/")
    endif()
    string(MD5 id "${ARGV}")
    set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}_assay_${id}")
    file(GENERATE OUTPUT "${script}_$<CONFIG>.cmake" CONTENT "
include([==[${CMAKE_CURRENT_FUNCTION_LIST_FILE}]==])
_assay_discover([==[$<TARGET_FILE:${target}>]==] [==[${ARG_PREFIX}]==] [==[${ARG_ARGS}]==] [==[${ARG_PROPERTIES}]==])
")
    get_property(has_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    if(has_configurations)
        file(WRITE "${script}.cmake" "include(\"${script}_\${CTEST_CONFIGURATION_TYPE}.cmake\")\n")
    else()
        file(WRITE "${script}.cmake" "include([==[${script}_${CMAKE_BUILD_TYPE}.cmake]==])\n")
    endif()
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}.cmake")
endfunction()

# Runs inside CTest.
function(_assay_discover program prefix arguments properties)
    execute_process(COMMAND "${program}" list ${arguments}
                    OUTPUT_VARIABLE names ERROR_QUIET RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        # It fails again as a test, and shows why.
        add_test("${prefix}list" "${program}" list ${arguments})
        return()
    endif()
    string(REGEX MATCHALL "\n[^/\n]+/[^/\n]+" groups "\n${names}")
    list(REMOVE_DUPLICATES groups)
    foreach(group ${groups})
        string(STRIP "${group}" group)
        # An exclusion narrows the selection of ARGS, where a second filter would widen it.
        add_test("${prefix}${group}" "${program}" run ${arguments} --exclude "^(?!\\Q${group}/\\E)")
        set_tests_properties("${prefix}${group}" PROPERTIES
                             SKIP_REGULAR_EXPRESSION "\nNO VERDICT: [^\n]*(every case was|[(][0-9]+) skipped[)]?, so nothing"
                             ${properties})
    endforeach()
endfunction()
