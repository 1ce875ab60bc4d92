# Builds for 64-bit Arm Linux with the GNU cross compiler.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)

# Libraries may come from the cross sysroot or from multiarch folders, but never from the host's own.
list(APPEND CMAKE_SYSTEM_PREFIX_PATH /usr/aarch64-linux-gnu)
set(CMAKE_SYSTEM_IGNORE_PATH /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/local/lib64)
set(ENV{PKG_CONFIG_LIBDIR} /usr/lib/aarch64-linux-gnu/pkgconfig:/usr/aarch64-linux-gnu/lib/pkgconfig)
unset(ENV{PKG_CONFIG_PATH})
