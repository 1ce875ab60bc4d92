# Parsing the same headers for every source would take half of the build's time.
# -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON does without, as clangd needs for a build by g++.

# assay_precompiled(<target> <header>...) declares a target that only precompiles these headers.
function(assay_precompiled target)
    set(empty ${PROJECT_BINARY_DIR}/precompiled.cpp)
    file(CONFIGURE OUTPUT ${empty} CONTENT "")
    add_library(${target} OBJECT EXCLUDE_FROM_ALL ${empty})
    target_precompile_headers(${target} PRIVATE ${ARGN})
endfunction()

# assay_use_precompiled(<target> <precompiled>). Both must have the same compiler options. A source that has
# options of its own needs the property SKIP_PRECOMPILE_HEADERS.
function(assay_use_precompiled target precompiled)
    # ccache would give up on every source.
    if(TARGET ${precompiled} AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
        target_precompile_headers(${target} REUSE_FROM ${precompiled})
    endif()
endfunction()

# For a target that leaves the work to others, where optimising would only lengthen the build.
function(assay_unoptimised target)
    target_compile_options(${target} PRIVATE -O0)
    assay_use_precompiled(${target} assay_precompiled_unoptimised)
endfunction()

set(ASSAY_COMMON_HEADERS <algorithm> <array> <chrono> <cmath> <filesystem> <functional> <map> <memory> <numeric>
                         <optional> <set> <span> <sstream> <stdexcept> <string> <vector>)
# g++ drops the pragmas by which libstdc++ silences the optimiser's false warnings, if it is precompiled. A strict
# build keeps those warnings and takes longer; any other does without them.
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    assay_precompiled(assay_precompiled_standard ${ASSAY_COMMON_HEADERS})
elseif(NOT ASSAY_WERROR)
    add_compile_options(-Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread)
    assay_precompiled(assay_precompiled_standard ${ASSAY_COMMON_HEADERS})
endif()
assay_precompiled(assay_precompiled_unoptimised ${ASSAY_COMMON_HEADERS})
target_compile_options(assay_precompiled_unoptimised PRIVATE -O0)
