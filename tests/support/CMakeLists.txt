find_package(nlohmann_json 3.9 REQUIRED)
assay_library(assay_test_support PRIVATE nlohmann_json::nlohmann_json)
assay_unoptimised(assay_test_support)
