# All that a backend may see.
add_library(assay_plugin_api INTERFACE)
target_include_directories(assay_plugin_api INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/plugin>")
target_compile_features(assay_plugin_api INTERFACE "$<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>")
add_library(assay::plugin ALIAS assay_plugin_api)

# Each layer is a library that sees only the headers of the layers that it uses. These first ones make a worker,
# which is cross-built, so they use nothing but the standard library.
foreach(layer core numeric spec device)
    add_subdirectory(${layer})
endforeach()
if(ASSAY_TARGET_ONLY)
    return()
endif()

find_package(fmt REQUIRED)
foreach(layer check dataset graph results suite run)
    add_subdirectory(${layer})
endforeach()

# All layers, and assay.hpp.
add_library(assay_framework INTERFACE)
assay_expose_headers(assay_framework INTERFACE)
target_link_libraries(assay_framework INTERFACE assay_run)
