find_package(fmt REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(PNG 1.6 REQUIRED)
assay_library(assay_formats USES assay_framework PRIVATE fmt::fmt nlohmann_json::nlohmann_json PNG::PNG)
