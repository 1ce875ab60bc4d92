# Run by CPack: sets the .deb's Depends to the libraries that the program and the worker link. CPack's own
# search would add those of every plug-in, and stop at the files for aarch64.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
    return()
endif()

# dpkg-shlibdeps runs only in what looks like a source package.
list(GET CPACK_INSTALL_CMAKE_PROJECTS 0 build_folder)
file(WRITE ${build_folder}/packaging/debian/control "")
execute_process(COMMAND dpkg-shlibdeps -O ${CPACK_ASSAY_PROGRAMS} WORKING_DIRECTORY ${build_folder}/packaging
                OUTPUT_VARIABLE found ERROR_VARIABLE complaint RESULT_VARIABLE result)
if(NOT found MATCHES "shlibs:Depends=([^\n]+)")
    message(FATAL_ERROR "dpkg-shlibdeps (dpkg-dev) could not name the dependencies: ${result}\n${complaint}")
endif()
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${CMAKE_MATCH_1}")
