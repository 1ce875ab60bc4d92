# What ASSAY_SANITIZE adds to a build. The cross build for aarch64 stays as it is.

if(NOT CMAKE_C_COMPILER_ID STREQUAL Clang OR NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    message(FATAL_ERROR "ASSAY_SANITIZE needs clang: -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++")
endif()
if(ASSAY_SANITIZE STREQUAL address)
    # "function" compares types by address, and a plug-in has copies of its own.
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize=function)
    set(ASSAY_SANITIZER_IGNORES ${CMAKE_CURRENT_LIST_DIR}/sanitizer_ignores.txt)
    add_compile_options(-fsanitize-ignorelist=${ASSAY_SANITIZER_IGNORES} -fsanitize-address-outline-instrumentation)
    # Its tests include precommit and the audit, which are far too slow unoptimised.
    add_compile_options(-O1)
elseif(ASSAY_SANITIZE STREQUAL thread)
    set(sanitizers -fsanitize=thread)
    # Even -O1 lengthens the build by more than half.
    add_compile_options(-O0)
else()
    message(FATAL_ERROR "ASSAY_SANITIZE is '${ASSAY_SANITIZE}'; expected address, thread or nothing")
endif()
add_compile_options(${sanitizers} -fno-sanitize-recover=all -gline-tables-only)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(${sanitizers})
