find_package(fmt REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(PNG 1.6 REQUIRED)
find_package(PkgConfig REQUIRED)
# Debian's CMake package for libzip fails unless the library's programs are installed too.
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET GLOBAL libzip)
find_path(STB_INCLUDE_DIR stb/stb_easy_font.h REQUIRED)
assay_library(assay_formats USES assay_framework
    PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::LIBZIP PNG::PNG)
target_include_directories(assay_formats SYSTEM PRIVATE ${STB_INCLUDE_DIR})
