include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(ZLIB REQUIRED)
assay_library(assay_report USES assay_framework
    PRIVATE assay_formats fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto ZLIB::ZLIB)
assay_embed(assay_report html/assets assay::report::html asset_files)
