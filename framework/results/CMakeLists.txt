find_package(PkgConfig REQUIRED)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET GLOBAL libpcre2-8)
assay_library(assay_results USES assay_check PRIVATE fmt::fmt PkgConfig::PCRE2)
