# On aarch64 itself, all the other tests check this.
if(NOT TARGET assay_aarch64)
    return()
endif()

assay_test(USES assay_device assay_test_support NEEDS assay_product)
assay_test_uses_program(aarch64_test)
