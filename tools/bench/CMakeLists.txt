find_package(benchmark 1.6 REQUIRED)
assay_registering_library(assay_bench USES assay_cli PRIVATE benchmark::benchmark fmt::fmt)
