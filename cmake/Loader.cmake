# assay_find_loader(<variable> <library> <version> <header> <prefix>)
# Sets <variable> to what a plug-in links to use a driver's loader, lib<library>.so.<version>.
#
# A cross build seldom has the target's loaders, and a linker needs only their names. It then gets a stand-in,
# built in loaders/ and never installed, with an empty function for each in <header> that begins with <prefix>.
# That has no symbol versions, so the plug-in loads with a vendor's library as well as with a distribution's.
function(assay_find_loader variable library version header prefix)
    find_library(${variable} ${library})
    if(${variable} OR NOT CMAKE_CROSSCOMPILING OR NOT EXISTS ${header})
        return()
    endif()

    file(READ ${header} text)
    string(REGEX MATCHALL "[ \n]${prefix}[A-Z][A-Za-z0-9_]* ?\\(" functions "${text}")
    list(TRANSFORM functions REPLACE "[ \n(]" "")
    list(REMOVE_DUPLICATES functions)
    set(source "")
    foreach(function ${functions})
        string(APPEND source "long ${function}(void) { return 0; }\n")
    endforeach()
    file(CONFIGURE OUTPUT ${library}.c CONTENT "${source}")

    set(target assay_loader_${library})
    add_library(${target} SHARED ${CMAKE_CURRENT_BINARY_DIR}/${library}.c)
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME ${library} SOVERSION ${version} LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/loaders)
    set(${variable} ${target} PARENT_SCOPE)
    # Or the plug-in would look for the stand-in when it is loaded.
    set(CMAKE_SKIP_BUILD_RPATH ON PARENT_SCOPE)
endfunction()
