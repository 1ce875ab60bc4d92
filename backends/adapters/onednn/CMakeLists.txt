find_path(ASSAY_ONEDNN_INCLUDE_DIR oneapi/dnnl/dnnl.hpp)
find_library(ASSAY_ONEDNN_LIBRARY dnnl)
if(NOT ASSAY_ONEDNN_INCLUDE_DIR OR NOT ASSAY_ONEDNN_LIBRARY)
    return()
endif()

file(STRINGS ${ASSAY_ONEDNN_INCLUDE_DIR}/oneapi/dnnl/dnnl_version.h is_version_2 REGEX "VERSION_MAJOR +2$")
find_package(OpenMP QUIET COMPONENTS CXX)
if(NOT is_version_2 OR NOT TARGET OpenMP::OpenMP_CXX)
    message(STATUS "assay: leaving out the adapter for oneDNN, which needs version 2 and OpenMP")
    return()
endif()

assay_adapter(onednn HEADERS ${ASSAY_ONEDNN_INCLUDE_DIR} LIBRARIES ${ASSAY_ONEDNN_LIBRARY} OpenMP::OpenMP_CXX)
# The headers were precompiled without OpenMP.
set_target_properties(assay_plugin_onednn PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
