find_path(ASSAY_XNNPACK_INCLUDE_DIR xnnpack.h)
find_library(ASSAY_XNNPACK_LIBRARY XNNPACK)
find_library(ASSAY_PTHREADPOOL_LIBRARY pthreadpool)
find_library(ASSAY_CPUINFO_LIBRARY cpuinfo)
if(NOT ASSAY_XNNPACK_INCLUDE_DIR OR NOT ASSAY_XNNPACK_LIBRARY OR NOT ASSAY_PTHREADPOOL_LIBRARY
   OR NOT ASSAY_CPUINFO_LIBRARY)
    return()
endif()

# XNNPACK has no version number. Its operators took other parameters once they had a cache of weights.
file(STRINGS ${ASSAY_XNNPACK_INCLUDE_DIR}/xnnpack.h later REGEX "xnn_caches_t|xnn_weights_cache_t")
if(later)
    message(STATUS "assay: leaving out the adapter for XNNPACK, which is written for that of February 2022")
    return()
endif()

assay_adapter(xnnpack HEADERS ${ASSAY_XNNPACK_INCLUDE_DIR}
              LIBRARIES ${ASSAY_XNNPACK_LIBRARY} ${ASSAY_PTHREADPOOL_LIBRARY} ${ASSAY_CPUINFO_LIBRARY})
