# Run while installing: installs the headers that users include and those that they reach, and no others.

# <assay/gtest.hpp> includes these.
set(waiting framework/assay.hpp framework/check/stated.hpp)
set(installed "")
while(waiting)
    list(POP_FRONT waiting header)
    list(APPEND installed ${header})
    get_filename_component(folder ${header} DIRECTORY)
    file(INSTALL ${ASSAY_SOURCE_DIR}/${header} DESTINATION ${CMAKE_INSTALL_PREFIX}/include/assay/${folder})

    # The plug-in headers, which are installed whole, have no folder in their names.
    set(include_line "^#include \"assay/([^\"]+/[^\"]+)\".*")
    file(STRINGS ${ASSAY_SOURCE_DIR}/${header} included REGEX "${include_line}")
    list(TRANSFORM included REPLACE "${include_line}" "\\1")
    list(APPEND waiting ${included})
    list(REMOVE_ITEM waiting ${installed})
endwhile()
