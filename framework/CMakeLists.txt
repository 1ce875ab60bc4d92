# All that a backend may see.
add_library(assay_plugin_api INTERFACE)
target_include_directories(assay_plugin_api INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/plugin>")
