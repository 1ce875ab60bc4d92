assay_library(assay_adapters_common USES assay_backends_common)
set_target_properties(assay_adapters_common PROPERTIES EXCLUDE_FROM_ALL ON)
# --device means the same as for the GPU backends, whose kernels an adapter has no use for.
target_sources(assay_adapters_common PRIVATE ../../gpu/device.cpp ../../gpu/installed_drivers.cpp)
target_include_directories(assay_adapters_common PUBLIC $<TARGET_PROPERTY:assay_gpu,INTERFACE_INCLUDE_DIRECTORIES>)
