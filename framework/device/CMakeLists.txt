assay_library(assay_device USES assay_spec PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
add_executable(assay-worker worker/main.cpp)
target_link_libraries(assay-worker PRIVATE assay_device)
