if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    if(NOT ASSAY_TARGET_ONLY)
        include(${PROJECT_SOURCE_DIR}/cmake/Aarch64Build.cmake)
    endif()
    return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
assay_plugin(neon ${sources})
target_link_libraries(assay_plugin_neon PRIVATE assay_backends_common Threads::Threads)

# Only these files may hold instructions that some cores lack.
set_source_files_properties(product/kernel_fp16.cpp PROPERTIES COMPILE_OPTIONS -march=armv8.2-a+fp16)
set_source_files_properties(product/kernel_dot.cpp PROPERTIES COMPILE_OPTIONS -march=armv8.2-a+dotprod)
set_source_files_properties(product/kernel_fp16.cpp product/kernel_dot.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
