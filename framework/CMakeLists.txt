# All that a backend may see.
add_library(assay_plugin_api INTERFACE)
target_include_directories(assay_plugin_api INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/plugin>")
target_compile_features(assay_plugin_api INTERFACE "$<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>")
add_library(assay::plugin ALIAS assay_plugin_api)

# What a worker needs. It is cross-built, so it uses nothing but the standard library.
assay_library(assay_core FOLDERS core descriptor device worker
              USES assay_plugin_api PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
add_executable(assay-worker worker/main.cpp)
target_link_libraries(assay-worker PRIVATE assay_core)
if(ASSAY_TARGET_ONLY)
    return()
endif()

find_package(benchmark 1.6 REQUIRED)
find_package(fmt REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
assay_library(assay_framework FOLDERS dataset vector tensor operator suite judge runner graph search driver bench
              USES assay_core PRIVATE benchmark::benchmark fmt::fmt PkgConfig::PCRE2 Threads::Threads)
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
assay_embed(assay_framework driver/standalone assay::driver standalone_parts)
