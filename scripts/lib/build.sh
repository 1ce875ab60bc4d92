# shellcheck shell=bash
# shellcheck source=scripts/lib/common.sh
# Configures and builds in build/.

source "$(dirname -- "${BASH_SOURCE[0]}")/common.sh"

# One at a time, since both ends of a pipeline may be scripts/run.
run_cmake() {
    local lock=()
    have cmake || die "cmake is not installed"
    mkdir -p "$build" || die "cannot create $build"
    if have flock; then
        lock=(flock --close "$build")
    fi
    "${lock[@]}" cmake "$@" >&2 </dev/null
}

# configure [CMAKE OPTION...] keeps the generator and the settings of a build folder that exists.
configure() {
    local options=("$@")
    if [[ ! -e $build/CMakeCache.txt ]]; then
        if have ninja; then
            options+=(-G Ninja)
        fi
        if have ccache; then
            options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache)
        fi
    fi
    run_cmake -S "$root" -B "$build" "${options[@]}" || die "configuring failed"
}

# build_target TARGET...
build_target() {
    run_cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$cores}" --target "$@" ||
        die "the build failed"
}
