find_path(ASSAY_CLBLAST_INCLUDE_DIR clblast.h)
find_library(ASSAY_CLBLAST_LIBRARY clblast)
if(NOT ASSAY_CLBLAST_INCLUDE_DIR OR NOT ASSAY_CLBLAST_LIBRARY OR NOT TARGET assay_plugin_cl)
    return()
endif()

assay_adapter(clblast HEADERS ${ASSAY_CLBLAST_INCLUDE_DIR} ${ASSAY_OPENCL_INCLUDE_DIR}
              LIBRARIES ${ASSAY_CLBLAST_LIBRARY} ${ASSAY_OPENCL_LIBRARY})
# Devices are found and named as for the CL backend.
target_sources(assay_plugin_clblast PRIVATE ../../cl/api.cpp ../../cl/devices.cpp ../../cl/drivers.cpp)
target_include_directories(assay_plugin_clblast PRIVATE $<TARGET_PROPERTY:assay_plugin_cl,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(assay_plugin_clblast PRIVATE CL_TARGET_OPENCL_VERSION=120)
