set(ASSAY_ACL_ROOT "" CACHE PATH "Where the arm64 packages of Arm Compute Library 20.08 are unpacked")
set(headers ${ASSAY_ACL_ROOT}/usr/include/aarch64-linux-gnu)
set(folder ${ASSAY_ACL_ROOT}/usr/lib/aarch64-linux-gnu)
if(NOT EXISTS ${headers}/arm_compute OR NOT EXISTS ${folder}/libarm_compute.so.20)
    return()
endif()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    assay_adapter(acl HEADERS ${headers} LIBRARIES ${folder}/libarm_compute.so ${folder}/libarm_compute_core.so)
elseif(TARGET assay_aarch64)
    set(cross ${PROJECT_BINARY_DIR}/aarch64)
    add_custom_target(assay_plugin_acl VERBATIM
        COMMAND ${CMAKE_COMMAND} --log-level=WARNING -DASSAY_ACL_ROOT=${ASSAY_ACL_ROOT} ${cross}
        COMMAND ${CMAKE_COMMAND} --build ${cross} --target assay_plugin_acl
        COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/plugins
        COMMAND ${CMAKE_COMMAND} -E create_symlink ../aarch64/plugins/acl.so ${PROJECT_BINARY_DIR}/plugins/acl.so)
    add_dependencies(assay_plugin_acl assay_aarch64)
    assay_offer_adapter(acl assay_plugin_acl)
endif()
