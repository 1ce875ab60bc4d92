# Builds for 64-bit Arm Linux with the GNU cross compiler.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

# Libraries come from CMAKE_SYSROOT if it is set, or else from the cross compiler's folder or multiarch folders,
# but never from the host's own.
if(CMAKE_SYSROOT)
    set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
    foreach(kind INCLUDE LIBRARY PACKAGE)
        set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
    endforeach()
    set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
    set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_SYSROOT}/usr/lib/aarch64-linux-gnu/pkgconfig:${CMAKE_SYSROOT}/usr/share/pkgconfig)
else()
    list(APPEND CMAKE_SYSTEM_PREFIX_PATH /usr/aarch64-linux-gnu)
    set(CMAKE_SYSTEM_IGNORE_PATH /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/local/lib64)
    set(ENV{PKG_CONFIG_LIBDIR} /usr/lib/aarch64-linux-gnu/pkgconfig:/usr/aarch64-linux-gnu/lib/pkgconfig)
endif()
unset(ENV{PKG_CONFIG_PATH})
