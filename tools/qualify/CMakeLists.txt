assay_registering_library(assay_qualify USES assay_cli PRIVATE fmt::fmt)
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
assay_embed(assay_qualify_archive session/standalone assay::driver standalone_parts)
