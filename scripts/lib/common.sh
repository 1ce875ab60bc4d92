# shellcheck shell=bash
# What every script starts with. Messages go to stderr, which leaves stdout to assay itself.

set -euo pipefail

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/../.." && pwd -P)
export build=$root/build
export cache=${XDG_CACHE_HOME:-${HOME:-$build}/.cache}/assay
cores=$(nproc 2>/dev/null || echo 2)
export root cores

say() {
    printf '%s\n' "$*" >&2
}

die() {
    say "${0##*/}: $*"
    exit 2
}

have() {
    command -v "$1" >/dev/null
}

# Prints the comment under a script's first line.
usage() {
    sed -n '2,/^$/s/^# \?//p' "$0"
}
